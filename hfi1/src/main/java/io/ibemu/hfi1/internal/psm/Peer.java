package io.ibemu.hfi1.internal.psm;

import org.jspecify.annotations.Nullable;

/** Another rank, as one rank knows it. */
final class Peer {
    final int address;
    final Route route;

    /** PIO and SDMA overtake each other, so messages are numbered, and matched in that order. */
    int messagesSent;

    int messagesArrived;

    private @Nullable Flow pio;
    private @Nullable Flow sdma;

    Peer(int address, Route route) {
        this.address = address;
        this.route = route;
    }

    Flow flow(boolean bySdma) {
        if (bySdma) {
            sdma = sdma != null ? sdma : new Flow(this, true);
            return sdma;
        }
        pio = pio != null ? pio : new Flow(this, false);
        return pio;
    }
}
