package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import java.util.List;

/**
 * Knows, to 1%, since when no packet has been delivered or lost. A datagram test ends by waiting for stragglers, and
 * that time says nothing of what limited it. A host that sends into a dead cable is still at work.
 */
final class Silence {
    private static final int LOOKS_PER_AGE = 100;
    private static final long MIN_STEP_PS = 100 * Time.NANOSECOND;
    private static final List<DropCause> CAUSES = List.of(DropCause.values());

    private final Ledger ledger;
    private long originPs;
    private long nextLookPs = Long.MAX_VALUE;
    private long packets;
    private long sincePs;

    Silence(Ledger ledger) {
        this.ledger = ledger;
    }

    long nextLookPs() {
        return nextLookPs;
    }

    /** A workload starts, so the looks are frequent again. */
    void restart() {
        originPs = ledger.nowPs();
        nextLookPs = originPs + MIN_STEP_PS;
    }

    void look() {
        nextLookPs = Math.max(nextLookPs, ledger.nowPs());
        long ended = endedPackets();
        if (packets != ended) {
            packets = ended;
            sincePs = nextLookPs;
        }
        nextLookPs += Math.max(MIN_STEP_PS, (nextLookPs - originPs) / LOOKS_PER_AGE);
    }

    /** When the silence began; the present, if there is none or it began before the given time. */
    long since(long startPs) {
        return packets == endedPackets() && sincePs > startPs ? sincePs : ledger.nowPs();
    }

    private long endedPackets() {
        long ended = ledger.dataPacketsDelivered();
        for (DropCause cause : CAUSES) {
            ended += ledger.drops(cause);
        }
        return ended;
    }
}
