package io.ibemu.harness.internal.reproduce;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.harness.internal.result.Share;
import io.ibemu.harness.internal.scenario.Scenario;
import io.ibemu.harness.internal.simulation.Simulation;
import io.ibemu.hfi1.internal.config.ChipSize;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.driver.SendContext;
import io.ibemu.hfi1.internal.module.Hfi1Module;
import io.ibemu.hfi1.internal.queue.PacketRing;
import io.ibemu.verbs.kapi.Testbed;
import java.util.function.Function;

/**
 * A management agent that sends full-sized packets on VL15 as fast as their context takes them. They go to its own port,
 * whose loop-back, like VL15, runs at the link's rate without flow control.
 */
final class ManagementBurst extends Task {
    private static final int PACKETS = 2000;

    /** How a burst went. */
    record Result(int credits, int returnThreshold, double mpps, double stalledShare) {}

    private final SendContext context;
    private final Packet packet;
    private final long packetPs;
    private final Runnable resume = this::wake;
    private int sent;

    private ManagementBurst(Hfi hfi, SendContext context) {
        super(hfi.machine().nextCpu(), Priority.THREAD);
        this.context = context;
        packet = hfi.packets().take();
        packet.opcode = Opcode.UD_SEND;
        packet.dlid = hfi.end().lid();
        packet.destinationQp = 0;
        packet.payloadBytes = ChipSize.VL15_MTU_BYTES;
        packetPs = hfi.costs().pioPs(PacketRing.creditsOf(packet));
    }

    /** Runs on the first host of a scenario, in place of its workloads. */
    static Result run(Scenario scenario, Function<Hfi, SendContext> open) {
        Testbed testbed = new Simulation(scenario.without("workload")).setup().testbed();
        Hfi hfi = Hfi1Module.open(
                        testbed, testbed.wire().topology().hosts().get(0).defaultPort())
                .hfi();
        SendContext context = open.apply(hfi);
        ManagementBurst burst = new ManagementBurst(hfi, context);
        burst.wake();
        testbed.kernel().await(() -> burst.sent == PACKETS, Time.SECOND);
        long elapsedPs = testbed.kernel().nowPs();
        return new Result(
                context.capacity(),
                context.returnThreshold(),
                (double) burst.sent * Time.MICROSECOND / elapsedPs,
                Share.of(context.stalledPs(), elapsedPs));
    }

    @Override
    protected long begin() {
        return packetPs;
    }

    @Override
    protected boolean finish() {
        sent += context.send(packet) ? 1 : 0;
        int blocks = PacketRing.creditsOf(packet);
        if (context.credits() < blocks) {
            context.awaitCredits(blocks, resume);
            return false;
        }
        return sent < PACKETS;
    }
}
