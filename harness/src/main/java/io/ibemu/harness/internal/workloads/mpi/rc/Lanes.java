package io.ibemu.harness.internal.workloads.mpi.rc;

import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways from one rank to another, the fastest first. Sends take the first, and a rendezvous is striped over all. */
record Lanes(List<Lane> all) {
    static final int RAIL_BITS = 6;
    static final int MAX_RAILS = 1 << RAIL_BITS;

    /**
     * A rail of each rank.
     *
     * @param endShare how much of a large message goes by this lane and those before it
     * @param leastEndBytes how much of any message does, if it has so much
     */
    record Lane(int near, int far, double endShare, long leastEndBytes) {}

    private record Pair(int near, int far, double bandwidth) {}

    static Lanes only(int near, int far) {
        return new Lanes(List.of(new Lane(near, far, 1, 0)));
    }

    /** Pairs the best rails that reach each other, and then the best of the rest. Without any, the ranks' favourites. */
    static Lanes between(RcRank from, RcRank to) {
        RcSettings settings = from.settings;
        List<Pair> pairs = new ArrayList<>();
        BitSet nearTaken = new BitSet();
        BitSet farTaken = new BitSet();
        while (pairs.size() < settings.rails) {
            Pair next = best(from, to, nearTaken, farTaken);
            if (next == null
                    || (!pairs.isEmpty()
                            && next.bandwidth() * settings.slowestRailRatio
                                    < pairs.get(0).bandwidth())) {
                break;
            }
            pairs.add(next);
            nearTaken.set(next.near());
            farTaken.set(next.far());
        }
        return pairs.isEmpty()
                ? only(from.preference.get(0), to.preference.get(0))
                : weigh(pairs, settings.leastStripeBytes);
    }

    Lane first() {
        return all.get(0);
    }

    /** How many lanes carry some of a message. */
    int stripes(int bytes) {
        int count = 1;
        while (endBytes(count - 1, bytes) < bytes) {
            count++;
        }
        return count;
    }

    /** The part of a message that goes by the lane on a rail. */
    int stripeBytes(int near, int bytes) {
        int index = 0;
        while (all.get(index).near() != near) {
            index++;
        }
        return endBytes(index, bytes) - (index == 0 ? 0 : endBytes(index - 1, bytes));
    }

    private int endBytes(int index, int bytes) {
        Lane lane = all.get(index);
        return index == all.size() - 1
                ? bytes
                : (int) Math.min(bytes, Math.max((long) (lane.endShare() * bytes), lane.leastEndBytes()));
    }

    private static @Nullable Pair best(RcRank from, RcRank to, BitSet nearTaken, BitSet farTaken) {
        Pair best = null;
        for (int near : from.preference) {
            for (int far : to.preference) {
                double bandwidth = Math.min(from.bandwidth(near), to.bandwidth(far));
                if (!nearTaken.get(near)
                        && !farTaken.get(far)
                        && (best == null || bandwidth > best.bandwidth())
                        && reaches(from, near, to.rails.get(far))) {
                    best = new Pair(near, far, bandwidth);
                }
            }
        }
        return best;
    }

    private static boolean reaches(RcRank from, int rail, IbDevice to) {
        IbDevice device = from.rails.get(rail);
        List<Integer> pkeys = device.host().sa().pkeys(device.port());
        return !pkeys.isEmpty()
                && device.host()
                        .sa()
                        .pathWithoutPolicy(device.lid(), to.lid(), pkeys.get(from.pkeyIndex(device)))
                        .isPresent();
    }

    /** Stripes go by bandwidth. The least stripe is that of the slowest lane, and a faster one's is larger in step. */
    private static Lanes weigh(List<Pair> pairs, long leastStripeBytes) {
        double total = pairs.stream().mapToDouble(Pair::bandwidth).sum();
        double slowest = pairs.get(pairs.size() - 1).bandwidth();
        List<Lane> lanes = new ArrayList<>();
        double sum = 0;
        for (Pair pair : pairs) {
            sum += pair.bandwidth();
            lanes.add(new Lane(pair.near(), pair.far(), sum / total, Math.round(sum / slowest * leastStripeBytes)));
        }
        return new Lanes(lanes);
    }
}
