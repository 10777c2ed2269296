package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.kapi.mad.Mad;
import java.nio.ByteBuffer;

/**
 * A MAD as libumad2sim sends it, read in place and turned into its own reply. All is big-endian.
 *
 * <pre>
 *  0 DLID   4 SLID   8 destination QP   12 source QP   16 status   24 length of the MAD   32 the MAD
 * </pre>
 */
final class Envelope {
    private static final int HEADER_BYTES = 32;
    static final int BYTES = HEADER_BYTES + Mad.BYTES;

    private static final int ETIMEDOUT = 110;

    final Mad mad;
    private final ByteBuffer header;

    Envelope(byte[] datagram) {
        header = ByteBuffer.wrap(datagram);
        mad = new Mad(header.slice(HEADER_BYTES, Mad.BYTES));
    }

    int dlid() {
        return header.getChar(0);
    }

    /** Addresses the response to the requester. */
    void returnTo(int requesterLid) {
        char slid = header.getChar(4);
        header.putChar(4, header.getChar(0)).putChar(0, slid == 0 ? (char) requesterLid : slid);
        int sourceQp = header.getInt(12);
        header.putInt(12, header.getInt(8)).putInt(8, sourceQp).putInt(16, 0);
        if (mad.body().limit() < Mad.BYTES) {
            header.putLong(24, mad.body().limit());
        }
    }

    /** Hands the request back as undeliverable. The client has no timer, so it would otherwise wait for ever. */
    void timeOut() {
        header.putInt(16, ETIMEDOUT);
    }
}
