package io.ibemu.core.kapi.mad;

import java.nio.ByteBuffer;

/**
 * A management datagram, read in place and turned into its own response. All is big-endian.
 *
 * <pre>
 *  0 base version   1 class   2 class version   3 method   4 status   8 transaction   16 attribute   20 modifier
 * </pre>
 *
 * @param body all its bytes
 */
public record Mad(ByteBuffer body) {
    public static final int BYTES = 256;

    // Classes.
    public static final int SUBNET_MANAGEMENT = 0x01;
    public static final int SUBNET_ADMINISTRATION = 0x03;
    public static final int PERFORMANCE = 0x04;
    public static final int CONGESTION_CONTROL = 0x21;
    public static final int DIRECTED_ROUTE = 0x81;

    // Methods.
    public static final int GET = 0x01;
    public static final int SET = 0x02;
    public static final int GET_TABLE = 0x12;

    /** The attribute that every class but subnet management has. */
    public static final int CLASS_PORT_INFO = 0x01;

    // Statuses.
    public static final int OK = 0;
    public static final int BAD_VERSION = 0x04;
    public static final int UNSUPPORTED = 0x0c;
    public static final int INVALID_FIELD = 0x1c;

    private static final int RESPONSE = 0x80;

    public int managementClass() {
        return u8(1);
    }

    public int method() {
        return u8(3);
    }

    public boolean isResponse() {
        return (method() & RESPONSE) != 0;
    }

    public int attribute() {
        return body.getChar(16);
    }

    public int modifier() {
        return body.getInt(20);
    }

    public int u8(int offset) {
        return body.get(offset) & 0xFF;
    }

    /** Zeroes a part of the MAD, and returns a view of it. */
    public ByteBuffer blank(int offset, int length) {
        return body.put(offset, new byte[length]).slice(offset, length);
    }

    /** Makes this the response. A table ends at the buffer's limit. */
    public void respond(int status) {
        body.put(3, (byte) (RESPONSE | (method() == SET ? GET : method()))).putShort(4, (short) status);
    }
}
