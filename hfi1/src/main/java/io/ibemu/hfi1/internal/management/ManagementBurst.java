package io.ibemu.hfi1.internal.management;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.hfi1.internal.config.ChipSize;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.driver.SendContext;
import io.ibemu.hfi1.internal.queue.PacketRing;

/**
 * A management agent that sends full-sized packets on VL15 as fast as their context takes them. They go to its own port,
 * whose loop-back, like VL15, runs at the link's rate without flow control.
 */
public final class ManagementBurst extends Task {

    private final SendContext context;
    private final Packet packet;
    private final long packetPs;
    private final Runnable resume = this::wake;
    private int left;

    private ManagementBurst(Hfi hfi, SendContext context, int packets) {
        super(hfi.machine().nextCpu(), Priority.THREAD);
        this.context = context;
        left = packets;
        packet = hfi.packets().take();
        packet.opcode = Opcode.UD_SEND;
        packet.dlid = hfi.end().lid();
        packet.destinationQp = 0;
        packet.payloadBytes = ChipSize.VL15_MTU_BYTES;
        packetPs = hfi.costs().pioPs(PacketRing.creditsOf(packet));
    }

    /** Runs the kernel until so many packets are in the context, and returns the time that took. */
    public static long run(Hfi hfi, SendContext context, int packets) {
        Kernel kernel = hfi.machine().kernel();
        long startPs = kernel.nowPs();
        ManagementBurst burst = new ManagementBurst(hfi, context, packets);
        burst.wake();
        if (!kernel.await(() -> burst.left == 0, Time.SECOND)) {
            throw new IllegalStateException(hfi.name() + " still has " + burst.left + " packets to send on VL15");
        }
        return kernel.nowPs() - startPs;
    }

    @Override
    protected String name() {
        return "management agent";
    }

    @Override
    protected long begin() {
        return packetPs;
    }

    @Override
    protected boolean finish() {
        left -= context.send(packet) ? 1 : 0;
        int blocks = PacketRing.creditsOf(packet);
        if (context.credits() < blocks) {
            context.awaitCredits(blocks, resume);
            return false;
        }
        return left > 0;
    }
}
