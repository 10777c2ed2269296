package io.ibemu.ipoib.internal.ip;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import java.util.ArrayDeque;

/**
 * A socket and its program's calls on it. A socket's lock lets only one core work on it at a time, so all of that work
 * is one task on the program's core: the interrupt's core only queues packets for it.
 */
public abstract class Socket extends Task {
    /** From {@link #price()}: nothing can be done until something wakes the socket. */
    public static final long NO_WORK = -1;

    protected final IpStack stack;
    protected final Endpoints endpoints;
    protected final ArrayDeque<NetBuffer> inbox = new ArrayDeque<>(0);

    /** The channel that it sends by, and that brings its packets. */
    public final int channel;

    boolean waitingForRoom;

    private final SocketLoad.Core load;
    private boolean working;
    private boolean closed;

    protected Socket(IpStack stack, Cpu cpu, Endpoints endpoints) {
        this(stack, cpu, endpoints, Priority.THREAD);
    }

    protected Socket(IpStack stack, Cpu cpu, Endpoints endpoints, Priority priority) {
        super(cpu, priority);
        this.stack = stack;
        this.endpoints = endpoints;
        channel = stack.channelOf(endpoints);
        load = stack.load().of(cpu);
    }

    /** Chooses the next piece of work and returns its cost, or {@link #NO_WORK}. */
    protected abstract long price();

    /** Does the piece of work that was chosen. */
    protected abstract void work();

    /** Starts to take packets. */
    public final void bind() {
        stack.bind(this);
    }

    /** Frees what it holds. Packets that come for it later are dropped in silence. */
    public void close() {
        if (!closed) {
            closed = true;
            stack.unbind(this);
            stack.buffers().freeAll(inbox);
        }
    }

    public final boolean isClosed() {
        return closed;
    }

    /** Counts a cost as the sockets' time on its core, and returns it. */
    public final long charge(long costPs) {
        return load.charge(costPs);
    }

    /** Takes over a packet. */
    protected void accept(NetBuffer packet) {
        inbox.addLast(packet);
        wake();
    }

    protected int heldPackets() {
        return inbox.size();
    }

    /** Whether the interface takes so many packets now. If not, the socket is woken when it may. */
    public final boolean hasRoom(int packets) {
        boolean room = stack.net().hasRoom(channel, packets);
        if (!room) {
            stack.wakeOnRoom(this);
        }
        return room;
    }

    @Override
    protected final String name() {
        return "socket of port " + endpoints.localPort();
    }

    @Override
    protected final long begin() {
        long costPs = closed ? NO_WORK : price();
        working = costPs != NO_WORK;
        return charge(Math.max(0, costPs));
    }

    @Override
    protected final boolean finish() {
        if (working && !closed) {
            work();
        }
        return !closed && price() != NO_WORK;
    }
}
