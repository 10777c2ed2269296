package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;

/**
 * Omni-Path's feature negotiation, by which two QPs agree on TID RDMA. The offer is a compare-and-swap at the last address,
 * which carries the requester's time-out. It is marked as solicited, which a program's atomic never is. The answer is its result.
 */
final class Opfn {
    static final long REFUSED = 0;
    static final long TID_RDMA = 1;

    private static final long ADDRESS = -1;

    private Opfn() {}

    static Packet offer(RcContext qp, long psn) {
        Packet packet = qp.newPacket(Opcode.COMPARE_SWAP, psn);
        packet.remoteAddress = ADDRESS;
        packet.rkey = 0;
        packet.atomicCompare = TID_RDMA;
        packet.atomicValue = qp.retries.timeout();
        packet.ackRequest = true;
        packet.solicited = true;
        return packet;
    }

    static boolean isOffer(Packet packet) {
        return packet.opcode == Opcode.COMPARE_SWAP && packet.solicited;
    }

    /** 0 if the requester never times out. */
    static long timeoutPs(Packet offer) {
        int exponent = (int) offer.atomicValue & 0x1f;
        return exponent == 0 ? 0 : Time.ofExponent(exponent);
    }
}
