package io.ibemu.verbs.kapi.provider;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;

/** What moves a {@link Transport}'s packets, and decides how long that takes. */
public interface Provider {
    /** The loop on which the transport runs. */
    EventLoop loop();

    /** The pool of that loop. */
    PacketPool packets();

    /** Gives it the transport of its port, on that loop and before any call below. Only then may it take packets in. */
    void attach(Transport transport);

    /** A source may have packets. The provider takes them as it has room, for as long as {@link PacketSource#hasPacket}. */
    void schedule(PacketSource source);

    /** Sends an ACK or a NAK of a QP ahead of queued work. */
    void acknowledge(Packet ack, int qpNumber);

    /** Carries a CQ's event to the host, and raises the signal when it is there. A transport in software has it there already. */
    default void interrupt(Signal arrived) {
        arrived.raise();
    }

    /** The port has its first QP, and so may start to receive. */
    default void firstQpCreated() {}

    /** A QP is gone, and its number may be given again. */
    default void qpDestroyed(int qpNumber) {}

    /** Whether it offers TID RDMA, by which large reads and writes land without a copy. */
    default boolean hasTidRdma() {
        return false;
    }

    /** With TID RDMA, whether a base LID is its port's, to which that is not used. */
    default boolean isOwnLid(int lid) {
        return false;
    }

    /**
     * With TID RDMA, opens a line of segments for a QP.
     *
     * @param onReady runs once for each segment, in their order
     */
    default ExpectedReceives expectedReceives(int qpNumber, Runnable onReady) {
        throw new UnsupportedOperationException("this adapter has no TID RDMA");
    }

    /** The distance between QP numbers. */
    default int qpNumberStep() {
        return 1;
    }

    /** QPs whose numbers are this far apart share its engines alike. */
    default int qpNumberPeriod() {
        return 1;
    }
}
