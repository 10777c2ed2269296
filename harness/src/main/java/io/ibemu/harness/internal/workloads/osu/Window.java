package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.harness.internal.workloads.mpi.rank.Rank;

/** A window of messages from each of the first ranks to its partner: one way and then acknowledged, or both ways at once. */
final class Window extends Exchange {
    private final int pairs;
    private final int messages;
    private final boolean twoWay;

    Window(Rank rank, int pairs, int messages, boolean twoWay) {
        super(rank);
        this.pairs = pairs;
        this.messages = messages;
        this.twoWay = twoWay;
    }

    @Override
    boolean post(int round, int sizeBytes) {
        if (self >= 2 * pairs || round > (twoWay ? 0 : 1)) {
            return false;
        }
        boolean sender = self < pairs;
        int partner = sender ? self + pairs : self - pairs;
        if (round == 0) {
            for (int i = 0; i < messages && (twoWay || !sender); i++) {
                receive(partner);
            }
            for (int i = 0; i < messages && (twoWay || sender); i++) {
                send(partner, sizeBytes);
            }
        } else if (sender) {
            awaitSignal(partner);
        } else {
            signal(partner);
        }
        return true;
    }
}
