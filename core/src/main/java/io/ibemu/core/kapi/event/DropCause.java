package io.ibemu.core.kapi.event;

import java.util.Locale;

/** Every reason for which a packet is lost. The labels are the keys of {@code totals.drops} in a result. */
public enum DropCause {
    /** The switch has no route to the DLID, or the packet reached a port with another LID. */
    NO_ROUTE,
    LINK_DOWN,
    /** A CRC failed. */
    CORRUPT,
    /** The packet waited at the head of a VL for its whole lifetime. */
    HEAD_OF_QUEUE,
    /** The packet's SL is mapped to VL15. */
    UNMAPPED_SL,
    /** The payload is larger than a port's MTU. */
    OVER_MTU,
    /** No QP of that number and type is ready to receive. */
    NO_QP,
    /** The P_Key or the Q_Key does not match. */
    WRONG_KEY,
    /** A datagram found no receive posted. */
    RECV_RING,
    /** A host's transmit queue was full. */
    TX_QUEUE,
    /** A socket's receive buffer was full. */
    SOCKET_BUFFER,
    /** IPoIB would not send it: a look-up was pending or had failed, it was too long, or the interface was down. */
    TX_DROPPED;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
