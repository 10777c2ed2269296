package io.ibemu.hfi1.internal.psm;

import io.ibemu.hfi1.internal.queue.Fragments;
import io.ibemu.hfi1.internal.user.UserProcess;
import java.util.ArrayList;
import java.util.List;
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
    private @Nullable List<Flow> windows;

    Link(Rail rail, UserProcess far, Route route) {
        this.rail = rail;
        this.far = far;
        this.route = route;
    }

    Flow flow(int number) {
        if (number == Flow.PIO) {
            pio = pio != null ? pio : new Flow(this, number);
            return pio;
        }
        if (number == Flow.SDMA) {
            sdma = sdma != null ? sdma : new Flow(this, number);
            return sdma;
        }
        windows = windows != null ? windows : new ArrayList<>();
        while (Flow.FIRST_WINDOW + windows.size() <= number) {
            windows.add(new Flow(this, Flow.FIRST_WINDOW + windows.size()));
        }
        return windows.get(number - Flow.FIRST_WINDOW);
    }

    /** Queues a burst: by SDMA if that is wanted and the rail has it. */
    Burst send(boolean wantsSdma, Header.Kind kind, int messageId, int operand, int offset, int bytes) {
        Flow flow = wantsSdma && rail.hasSdma ? sdmaFlow(kind) : flow(Flow.PIO);
        return rail.outbox.add(flow, kind, messageId, operand, offset, bytes);
    }

    /** In PSM2 each window has a flow of its own. While nothing can overtake, one stands for them all. */
    private Flow sdmaFlow(Header.Kind kind) {
        if (kind != Header.Kind.WINDOW || !rail.process.mayReorder()) {
            return flow(Flow.SDMA);
        }
        int number = Flow.FIRST_WINDOW;
        while (number < Flow.LAST_WINDOW && !flow(number).isIdle()) {
            number++;
        }
        return flow(number);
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
