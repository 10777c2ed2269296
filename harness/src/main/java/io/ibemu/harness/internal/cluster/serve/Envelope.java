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

    /** A MAD of zeros, on its way from QP 1 of a port to that of the subnet administrator. */
    static Envelope toSa(int slid, int dlid) {
        Envelope envelope = new Envelope(new byte[BYTES]);
        envelope.header.putChar(0, (char) dlid).putInt(8, 1).putInt(12, 1).putLong(24, Mad.BYTES);
        envelope.setSlid(slid);
        return envelope;
    }

    ByteBuffer datagram() {
        return header.slice(0, BYTES);
    }

    Mad copyOfMad() {
        return new Mad(ByteBuffer.allocate(Mad.BYTES).put(0, header, HEADER_BYTES, Mad.BYTES));
    }

    /** Whether the sender gave all the bytes of a MAD. */
    boolean isWhole() {
        return header.getLong(24) == Mad.BYTES;
    }

    long transaction() {
        return mad.body().getLong(8);
    }

    void setTransaction(long id) {
        mad.body().putLong(8, id);
    }

    void setSlid(int lid) {
        header.putChar(4, (char) lid);
    }

    int dlid() {
        return header.getChar(0);
    }

    /** Makes this the reply to a request that an agent has answered, or that has reached none. */
    void finish(boolean answered, int requesterLid) {
        if (answered) {
            returnTo(requesterLid);
        } else {
            timeOut();
        }
    }

    /** Addresses the response to the requester. */
    private void returnTo(int requesterLid) {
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
