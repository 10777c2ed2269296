package io.ibemu.hfi1.internal.psm;

import io.ibemu.hfi1.kapi.psm.PsmClient;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** One of a rank's two ways out. Flows take turns by burst. */
abstract class FlowSender {
    final PsmClient client;

    private final ArrayDeque<Flow> flows = new ArrayDeque<>(0);
    private final LossWatch watch;

    FlowSender(PsmClient client, LossWatch watch) {
        this.client = client;
        this.watch = watch;
    }

    /** The most data in a packet, if the route allows it. */
    abstract int mostBytes();

    /** Whether {@link #send} would get anywhere. After answering no, it wakes the rank when that may have changed. */
    abstract boolean isReady();

    abstract long sendPs();

    abstract void send();

    /** A flow may have packets to send. */
    final void schedule(Flow flow) {
        if (!flow.queued && flow.hasUnsent()) {
            flow.queued = true;
            flows.add(flow);
        }
    }

    /** The flow whose turn it is. */
    final @Nullable Flow current() {
        while (!flows.isEmpty() && !flows.element().hasUnsent()) {
            flows.remove().queued = false;
        }
        return flows.peek();
    }

    /** The current flow has sent so many packets. */
    final void advance(int packets) {
        Flow flow = flows.element();
        boolean turnEnds = packets == flow.packetsLeft();
        watch.sending(flow, packets);
        flow.sent(packets);
        if (turnEnds) {
            flows.remove().queued = false;
            schedule(flow);
        }
    }
}
