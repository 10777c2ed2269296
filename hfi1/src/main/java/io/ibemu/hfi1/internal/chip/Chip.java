package io.ibemu.hfi1.internal.chip;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.core.kapi.wire.Endpoint;
import io.ibemu.hfi1.internal.config.Costs;
import io.ibemu.hfi1.internal.queue.PacketRing;
import io.ibemu.verbs.kapi.provider.Pcie;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Joins send buffers, engines and receive queues to a port. Senders of one VL take turns by packet. */
public final class Chip implements Endpoint {
    /** A destination QP from here up names a user process, and not a QP. */
    public static final int FIRST_USER_ADDRESS = 0x80_0000;

    final EventLoop loop;
    final PacketPool packets;
    final EndPort end;
    final Pcie pcie;
    final Costs costs;

    private final List<Egress> senders = new ArrayList<>();
    private final Int2ObjectHashMap<Ingress> userQueues = new Int2ObjectHashMap<>();
    private final @Nullable Ingress[] kernelQueues;

    public Chip(EndPort end, Pcie pcie, Costs costs, int kernelContexts) {

        this.end = end;
        this.pcie = pcie;
        this.costs = costs;
        loop = end.loop();
        packets = end.packets();
        kernelQueues = new Ingress[kernelContexts];
        end.attach(this);
    }

    public EndPort end() {
        return end;
    }

    /** The time for which the link stood idle because the VLs with packets had no credits. */
    public long blockedPs() {
        return end.counters().xmitWaitPs;
    }

    /** The kernel's receive context for a QP. Context 0 is kept for multicast. */
    public static int kernelContextOf(int qpNumber, int kernelContexts) {
        return 1 + (qpNumber >> 1) % (kernelContexts - 1);
    }

    /** A kernel context interrupts, and when it is full it holds the link up. */
    public Ingress openKernelQueue(int context, PacketRing ring, Signal interrupt) {
        Ingress queue = new Ingress(this, ring, true, costs.interruptLatencyPs, interrupt);
        kernelQueues[context] = queue;
        return queue;
    }

    /** A process polls, and so sees a packet as soon as it is in memory. */
    public Ingress openUserQueue(int address, PacketRing ring, Signal arrival) {
        Ingress queue = new Ingress(this, ring, false, 0, arrival);
        userQueues.put(address, queue);
        return queue;
    }

    @Override
    public void receive(Packet packet) {
        Ingress queue = queueOf(packet);
        if (queue != null) {
            queue.store(packet);
            return;
        }
        if (packet.destinationQp != 0) {
            loop.trace().drop(DropCause.NO_QP, end.port().node().index(), packet.destinationQp, packet.dlid);
        }
        end.freeBuffer(packet, loop.nowPs());
        packets.recycle(packet);
    }

    @Override
    public void sent(int input, int wireBytes, long donePs) {
        senders.get(input).sent(donePs);
    }

    /** Returns a new sender's input to the port. */
    int add(Egress sender) {
        senders.add(sender);
        return senders.size() - 1;
    }

    long busLatencyPs() {
        return pcie.constants().latencyPs();
    }

    /** QP0 has no queue: no management agent is modelled, so its packets end here. */
    private @Nullable Ingress queueOf(Packet packet) {
        if (packet.opcode == Opcode.MANUFACTURER) {
            return userQueues.get(packet.destinationQp);
        }
        return packet.destinationQp == 0
                ? null
                : kernelQueues[packet.isMulticast() ? 0 : kernelContextOf(packet.destinationQp, kernelQueues.length)];
    }
}
