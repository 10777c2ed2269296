package io.ibemu.ipoib.internal.ip;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import java.util.ArrayDeque;

/** A blocking socket for UDP or for ping. Its program builds whole packets, and is lent those that come. */
public final class RawSocket extends Socket {

    /** Estimate: what a packet takes of a socket's buffer besides its bytes. */
    private static final int OVERHEAD_BYTES = 576;

    /** The program. */
    public interface User {
        /** A read has returned. */
        default void received(NetBuffer packet) {}

        /** A write has returned. */
        default void sent() {}
    }

    private final int bufferBytes;
    private final User user;
    private final ArrayDeque<NetBuffer> outbox = new ArrayDeque<>(0);
    private int inboxBytes;
    private int outboxBytes;
    private boolean reading;

    public RawSocket(IpStack stack, Cpu cpu, Endpoints endpoints, int bufferBytes, User user) {
        super(stack, cpu, endpoints);
        this.bufferBytes = bufferBytes;
        this.user = user;
    }

    public boolean isWritable() {
        return outboxBytes < bufferBytes;
    }

    /** The packets that its program has yet to hand to the interface. */
    public int unsent() {
        return outbox.size();
    }

    /** Takes over a packet to send. */
    public void send(NetBuffer packet) {
        packet.channel = channel;
        outbox.addLast(packet);
        outboxBytes += charge(packet);
        wake();
    }

    @Override
    public void close() {
        super.close();
        stack.buffers().freeAll(outbox);
    }

    @Override
    protected void accept(NetBuffer packet) {
        if (inboxBytes >= bufferBytes) {
            stack.overflow(packet);
        } else {
            inboxBytes += charge(packet);
            packet.queuedPs = stack.loop().nowPs();
            super.accept(packet);
        }
    }

    @Override
    protected int heldPackets() {
        return inbox.size() + outbox.size();
    }

    @Override
    protected long price() {
        SocketCosts costs = stack.costs();
        reading = !inbox.isEmpty();
        NetBuffer packet = reading ? inbox.getFirst() : outbox.peekFirst();
        if (packet == null) {
            return NO_WORK;
        }
        long callPs = costs.systemCallPs + stack.copyPs(Ipv4.payloadBytes(packet), !reading);
        if (reading) {
            return callPs + costs.receiveDatagramPs;
        }
        int packets = stack.packetsOf(packet);
        return hasRoom(packets)
                ? callPs + costs.sendPs + packets * stack.net().costs().transmitPs()
                : NO_WORK;
    }

    @Override
    protected void work() {
        if (reading) {
            NetBuffer packet = inbox.removeFirst();
            inboxBytes -= charge(packet);
            user.received(packet);
            stack.buffers().free(packet);
        } else if (hasRoom(stack.packetsOf(outbox.getFirst()))) {
            NetBuffer packet = outbox.removeFirst();
            outboxBytes -= charge(packet);
            stack.transmit(packet);
            user.sent();
        }
    }

    private static int charge(NetBuffer packet) {
        return packet.bytes() + OVERHEAD_BYTES;
    }
}
