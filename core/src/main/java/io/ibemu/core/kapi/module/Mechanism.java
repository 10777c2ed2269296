package io.ibemu.core.kapi.module;

import java.util.Locale;

/** The five mechanisms that run in three revisions. */
public enum Mechanism {
    IPOIB_QUEUES,
    CQ_MODERATION,
    SDMA_DLID,
    PIO_CREDITS,
    TAVOR_MTU;

    /** The name in scenarios and on the command line. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
