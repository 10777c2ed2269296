package io.ibemu.hfi1.internal.verbs;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.hfi1.internal.config.Costs;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.driver.ReceiveContext;
import io.ibemu.verbs.kapi.provider.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Serves one kernel receive context: from an interrupt until its queue is empty, it copies each packet to its QP's memory.
 * The chip has put an expected packet in place already, and shows the driver only the last of a segment.
 */
final class ReceiveHandler extends Task {
    final KernelTids tids;

    private final Hfi hfi;
    private final Transport transport;
    private final ReceiveContext queue;
    private @Nullable Packet current;
    private boolean polling;
    /** Whether the next packet that the driver sees has raised an interrupt. */
    private boolean interrupted;

    ReceiveHandler(Hfi hfi, Transport transport, int context) {
        super(hfi.receiveCpu(context), Priority.SOFTIRQ);
        this.hfi = hfi;
        this.transport = transport;
        queue = hfi.openKernelQueue(context, this::interrupt);
        tids = new KernelTids(hfi, queue.tids, this::poll);
    }

    @Override
    protected String name() {
        return "verbs receive";
    }

    @Override
    protected long begin() {
        if (tids.hasWork() || queue.isEmpty()) {
            return tids.begin();
        }
        Packet packet = hfi.packets().take();
        queue.take(packet);
        current = packet;
        if (packet.opcode.isExpected && !packet.ackRequest) {
            return 0;
        }
        Costs costs = hfi.costs();
        long entryPs = interrupted ? costs.interruptPs : 0;
        interrupted = false;
        return entryPs
                + costs.verbsReceivePs
                + (packet.opcode.isExpected ? 0 : ByteRate.picos(costs.verbsCopyByteRate, packet.payloadBytes))
                + (packet.ackRequest ? costs.pioPs(1) : 0);
    }

    @Override
    protected boolean finish() {
        if (current != null) {
            transport.accept(current);
            current = null;
        } else {
            tids.finish();
        }
        polling = !queue.isEmpty() || tids.hasWork();
        return polling;
    }

    private void interrupt() {
        if (!polling && !queue.isEmpty()) {
            interrupted = true;
            poll();
        }
    }

    private void poll() {
        if (!polling) {
            polling = true;
            wake();
        }
    }
}
