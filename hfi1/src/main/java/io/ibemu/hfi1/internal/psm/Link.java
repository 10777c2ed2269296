package io.ibemu.hfi1.internal.psm;

import io.ibemu.hfi1.internal.queue.Fragments;
import io.ibemu.hfi1.internal.user.UserProcess;
import org.jspecify.annotations.Nullable;

/** The way to a peer by one rail. */
sealed class Link permits Peer {
    private static final int ADDRESS_BITS = 24;
    private static final int PAGE_NUMBER_BITS = 20;

    final Rail rail;
    final UserProcess far;
    final Route route;

    /** The links to a peer form a ring, in the order of their rails. */
    Link next = this;

    private @Nullable Flow pio;
    private @Nullable Flow sdma;

    Link(Rail rail, UserProcess far, Route route) {
        this.rail = rail;
        this.far = far;
        this.route = route;
    }

    /** @param number {@link Flow#PIO} or {@link Flow#SDMA} */
    Flow flow(int number) {
        if (number == Flow.PIO) {
            pio = pio != null ? pio : new Flow(this, number);
            return pio;
        }
        sdma = sdma != null ? sdma : new Flow(this, number);
        return sdma;
    }

    /** Queues a burst: by SDMA if that is wanted and the rail has it. */
    Burst send(boolean wantsSdma, Header.Kind kind, int messageId, int operand, int offset, int bytes) {
        Flow flow = flow(wantsSdma && rail.hasSdma ? Flow.SDMA : Flow.PIO);
        return rail.outbox.add(flow, kind, messageId, operand, offset, bytes);
    }

    /**
     * Stands for the address of an offset in a message. Messages have no addresses, so a rank is taken to use one buffer
     * for all that it sends to a peer, and one for all that it receives from it, as the benchmarks do.
     */
    long addressOf(int offset) {
        long peer = (long) route.dlid() << ADDRESS_BITS | far.address();
        return peer << PAGE_NUMBER_BITS | offset / Fragments.PAGE_BYTES;
    }
}
