package io.ibemu.hfi1.internal.queue;

import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.ring.Entry;
import io.ibemu.core.kapi.ring.Ring;
import io.ibemu.core.kapi.ring.RingMemory;
import io.ibemu.hfi1.internal.config.ChipSize;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Packets in an off-heap ring of 64-byte blocks: a send buffer, or a receive queue. A packet starts on a block with a
 * control word, and its headers and payload follow. Payload that is only a length is not written.
 *
 * <pre>
 *  0        2              4               6            8
 *  | blocks | header bytes | payload bytes | real bytes | headers, payload ...
 * </pre>
 */
public final class PacketRing {
    private static final int BLOCKS = 0;
    private static final int HEADER_BYTES = 2;
    private static final int PAYLOAD_BYTES = 4;
    private static final int REAL_BYTES = 6;

    private final Ring ring;
    private final Writer writer = new Writer();
    private final Reader reader = new Reader();

    public PacketRing(RingMemory memory, int blocks) {
        ring = new Ring(memory, blocks, ChipSize.BLOCK_BYTES);
    }

    /** The blocks that a packet takes in a send buffer. */
    public static int creditsOf(Packet packet) {
        return ChipSize.blocksOf(Headers.bytes(packet) + packet.payloadBytes);
    }

    public long head() {
        return ring.head();
    }

    public long tail() {
        return ring.tail();
    }

    /** Producer: copies a packet into so many blocks, which must hold its real bytes, unless there is no room. */
    public boolean offer(Packet packet, int blocks) {
        if (ring.room() < blocks) {
            return false;
        }
        writer.write(packet, blocks);
        ring.publish();
        return true;
    }

    /** Consumer: reads the packet at a position, and returns the position of the next. */
    public long read(long position, Packet into) {
        return position + reader.read(position, into);
    }

    /** Consumer: frees the blocks before a position. */
    public void releaseTo(long position) {
        ring.releaseTo(position);
    }

    /** Runs over blocks as over one stretch of bytes. */
    private abstract static class Cursor extends Entry {
        final byte[] headerBytes = new byte[Headers.MAX_BYTES];
        final UnsafeBuffer headers = new UnsafeBuffer(headerBytes);
        int usedBytes;

        abstract void nextBlock();

        abstract void copy(byte[] bytes, int from, int length);

        final void transfer(byte[] bytes, int length) {
            for (int done = 0; done < length; ) {
                if (usedBytes == ChipSize.BLOCK_BYTES) {
                    nextBlock();
                    usedBytes = 0;
                }
                int part = Math.min(length - done, ChipSize.BLOCK_BYTES - usedBytes);
                copy(bytes, done, part);
                usedBytes += part;
                done += part;
            }
        }
    }

    private final class Writer extends Cursor {
        private int blocksLeft;

        void write(Packet packet, int blocks) {
            int length = Headers.write(packet, 0, 0, 0, headers, 0);
            blocksLeft = blocks;
            nextBlock();
            buffer.putShort(offset + BLOCKS, (short) blocks);
            buffer.putShort(offset + HEADER_BYTES, (short) length);
            buffer.putShort(offset + PAYLOAD_BYTES, (short) packet.payloadBytes);
            buffer.putShort(offset + REAL_BYTES, (short) packet.dataBytes);
            usedBytes = ChipSize.CONTROL_BYTES;
            transfer(headerBytes, length);
            transfer(packet.data(), packet.dataBytes);
            while (blocksLeft > 0) {
                nextBlock();
            }
        }

        @Override
        void nextBlock() {
            ring.claim(this);
            blocksLeft--;
        }

        @Override
        void copy(byte[] bytes, int from, int length) {
            buffer.putBytes(offset + usedBytes, bytes, from, length);
        }
    }

    private final class Reader extends Cursor {
        private long position;

        int read(long start, Packet into) {
            position = start;
            nextBlock();
            int blocks = buffer.getShort(offset + BLOCKS);
            int payloadBytes = buffer.getShort(offset + PAYLOAD_BYTES);
            int realBytes = buffer.getShort(offset + REAL_BYTES);
            usedBytes = ChipSize.CONTROL_BYTES;
            transfer(headerBytes, buffer.getShort(offset + HEADER_BYTES));
            Headers.read(headers, 0, into);
            into.payloadBytes = payloadBytes;
            transfer(into.reserveData(realBytes), realBytes);
            return blocks;
        }

        @Override
        void nextBlock() {
            ring.read(position++, this);
        }

        @Override
        void copy(byte[] bytes, int from, int length) {
            buffer.getBytes(offset + usedBytes, bytes, from, length);
        }
    }
}
