package io.ibemu.harness.internal.cluster.live.link;

import io.ibemu.verbs.Segment;
import io.ibemu.verbs.WorkRequest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.agrona.concurrent.UnsafeBuffer;

/** A {@code struct work} and its data, copied out of its ring so that it cannot change while it is checked. */
public final class Work {
    static final int HEADER_BYTES = 64;

    /** No device takes more inline data, nor a longer list. */
    public static final int MAX_DATA_BYTES = 4096;

    private static final int SEGMENT_BYTES = 16;

    final UnsafeBuffer bytes = new UnsafeBuffer(new byte[HEADER_BYTES + MAX_DATA_BYTES]);

    public int dataBytes() {
        return bytes.getInt(0);
    }

    /** The handle of a QP or an SRQ. */
    public int queue() {
        return bytes.getInt(4);
    }

    public long id() {
        return bytes.getLong(8);
    }

    public int opcode() {
        return bytes.getInt(16);
    }

    public int flags() {
        return bytes.getInt(20);
    }

    public int immediate() {
        return bytes.getInt(24, ByteOrder.BIG_ENDIAN);
    }

    /** The R_Key or the Q_Key. */
    public int remoteKey() {
        return bytes.getInt(28);
    }

    public long remoteAddress() {
        return bytes.getLong(32);
    }

    public long compareOrAdd() {
        return bytes.getLong(40);
    }

    public long swap() {
        return bytes.getLong(48);
    }

    public int ah() {
        return bytes.getInt(56);
    }

    public int remoteQp() {
        return bytes.getInt(60);
    }

    /** Reads its data as a list of {@code ibv_sge}, up to the length of the longest message, and returns their whole length. */
    public long readSegments(WorkRequest into) {
        int count = dataBytes() / SEGMENT_BYTES;
        long totalBytes = 0;
        for (int i = into.segmentCount() - 1; i >= count; i--) {
            into.segment(i).bytes = 0;
        }
        for (int i = 0, at = HEADER_BYTES; i < count; i++, at += SEGMENT_BYTES) {
            Segment segment = into.segment(i);
            segment.address = bytes.getLong(at);
            long wholeBytes = Integer.toUnsignedLong(bytes.getInt(at + 8));
            segment.bytes = (int) Math.min(wholeBytes, Math.max(0, Integer.MAX_VALUE - totalBytes));
            segment.lkey = bytes.getInt(at + 12);
            totalBytes += wholeBytes;
        }
        return totalBytes;
    }

    public void readInline(ByteBuffer into) {
        into.put(0, bytes.byteArray(), HEADER_BYTES, dataBytes());
    }
}
