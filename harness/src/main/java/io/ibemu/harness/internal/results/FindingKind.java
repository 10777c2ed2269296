package io.ibemu.harness.internal.results;

import java.util.Locale;

/** The kinds of finding that a run can have. */
public enum FindingKind {
    LINK,
    CREDIT_LOOP,
    CONGESTION_CONTROL,
    MTU,
    PCIE,
    ADAPTER,
    CPU,
    RECV_RING,
    SEND_RING,
    IPOIB_JOIN,
    MODERATION,
    SDMA_ENGINE,
    PIO_CREDITS,
    DISK,
    DELAY;

    public static FindingKind ofLabel(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    /** Packets were lost, which matters however briefly it happened. */
    public boolean isLoss() {
        return this == CREDIT_LOOP || this == IPOIB_JOIN || this == RECV_RING;
    }

    /** Its share is time spent working, as a link's is, so only the busiest on a flow's way is a limit. */
    public boolean isCapacity() {
        return this == CPU || this == MTU || this == PCIE || this == ADAPTER;
    }

    /** The name in results. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
