package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;

/** The first byte of an AETH. */
public final class Syndrome {
    /** An ACK that carries no end-to-end credit count. */
    static final int ACK = 0x1f;

    /** The low five bits are a timer code. */
    static final int RNR_NAK = 0x20;

    static final int SEQUENCE_NAK = 0x60;
    static final int INVALID_REQUEST_NAK = 0x61;
    static final int ACCESS_NAK = 0x62;
    static final int OPERATION_NAK = 0x63;

    private static final int CODE_MASK = 0x1f;

    private Syndrome() {}

    /** Whether a packet is a plain ACK, and neither a NAK nor read data. */
    public static boolean isAck(Packet packet) {
        return packet.opcode == Opcode.ACKNOWLEDGE && packet.syndrome == ACK;
    }

    static boolean isRnrNak(int syndrome) {
        return (syndrome & ~CODE_MASK) == RNR_NAK;
    }

    /** Code 1 is 10 us. From code 2 the waits run 20, 30, 40, 60, 80, 120 us and so on, and code 0 follows code 31. */
    static long rnrWaitPs(int syndrome) {
        int code = syndrome & CODE_MASK;
        int step = code == 0 ? CODE_MASK + 1 : code;
        long waitUs = step == 1 ? 10 : (step % 2 == 0 ? 20L : 30L) << (step / 2 - 1);
        return waitUs * Time.MICROSECOND;
    }
}
