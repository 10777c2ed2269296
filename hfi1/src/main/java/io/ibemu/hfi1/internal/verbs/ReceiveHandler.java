package io.ibemu.hfi1.internal.verbs;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.hfi1.internal.config.Costs;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.driver.ReceiveContext;
import io.ibemu.verbs.kapi.provider.Transport;
import org.jspecify.annotations.Nullable;

/** Serves one kernel receive context: from an interrupt until its queue is empty, it copies each packet to its QP's memory. */
final class ReceiveHandler extends Task {
    private final Hfi hfi;
    private final Transport transport;
    private final ReceiveContext queue;
    private @Nullable Packet current;
    private boolean polling;
    private boolean interrupted;

    ReceiveHandler(Hfi hfi, Transport transport, int context) {
        super(hfi.receiveCpu(context), Priority.SOFTIRQ);
        this.hfi = hfi;
        this.transport = transport;
        queue = hfi.openKernelQueue(context, this::interrupt);
    }

    @Override
    protected long begin() {
        Costs costs = hfi.costs();
        if (interrupted) {
            interrupted = false;
            return costs.interruptPs;
        }
        Packet packet = hfi.packets().take();
        queue.take(packet);
        current = packet;
        return costs.verbsReceivePs
                + ByteRate.picos(costs.verbsCopyByteRate, packet.payloadBytes)
                + (packet.ackRequest ? costs.pioPs(1) : 0);
    }

    @Override
    protected boolean finish() {
        if (current != null) {
            transport.accept(current);
            current = null;
        }
        polling = !queue.isEmpty();
        return polling;
    }

    private void interrupt() {
        if (!polling && !queue.isEmpty()) {
            polling = true;
            interrupted = true;
            wake();
        }
    }
}
