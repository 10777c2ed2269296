package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.wire.Wire;

/**
 * Knows, to 1%, since when the fabric has delivered nothing. A datagram test ends by waiting for stragglers, and that
 * time says nothing of what limited it.
 */
final class Silence {
    private static final int LOOKS_PER_AGE = 100;
    private static final long MIN_STEP_PS = 100 * Time.NANOSECOND;

    private final Wire wire;
    private long originPs;
    private long nextLookPs = Long.MAX_VALUE;
    private long packets;
    private long sincePs;

    Silence(Wire wire) {
        this.wire = wire;
    }

    long nextLookPs() {
        return nextLookPs;
    }

    /** A workload starts, so the looks are frequent again. */
    void restart() {
        originPs = wire.loop().nowPs();
        nextLookPs = originPs + MIN_STEP_PS;
    }

    void look() {
        if (packets != wire.dataPacketsDelivered()) {
            packets = wire.dataPacketsDelivered();
            sincePs = nextLookPs;
        }
        nextLookPs += Math.max(MIN_STEP_PS, (nextLookPs - originPs) / LOOKS_PER_AGE);
    }

    /** When the silence began; the present, if there is none or it began before the given time. */
    long since(long startPs) {
        return packets == wire.dataPacketsDelivered() && sincePs > startPs
                ? sincePs
                : wire.loop().nowPs();
    }
}
