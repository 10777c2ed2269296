package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.core.kapi.packet.Train;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What frames carry and a switch on static routes never looks at. Most packets are the middle of a message whose payload is only a length. Such a
 * packet is no more than its LRH and BTH, which fit a row of four ints, so its object goes back to the pool while it travels.
 */
final class Contents {
    /** | SLID:16 | P_Key:16 | */
    private static final int SOURCE = 0;

    private static final int DESTINATION_QP = 1;
    private static final int PSN = 2;

    /** | payload bytes:16 | opcode:8 | flags:8 | */
    private static final int SHAPE = 3;

    private static final int ROW = 4;

    private static final int ACK_REQUEST = 1;
    private static final int SOLICITED = 2;
    private static final int GLOBAL = 4;
    private static final int MARKS_SHIFT = 3;

    /** The shape of a packet that keeps its object. */
    private static final int WHOLE = -1;

    private final PacketPool packets;
    private int[] rows;
    private @Nullable Packet[] whole;
    private int wholeCount;
    private int unreliableEnds;

    Contents(PacketPool packets, int capacity) {
        this.packets = packets;
        rows = new int[capacity * ROW];
        whole = new Packet[capacity];
    }

    void growTo(int capacity) {
        rows = Arrays.copyOf(rows, capacity * ROW);
        whole = Arrays.copyOf(whole, capacity);
    }

    /** How many packets of the pool it holds. */
    int wholeCount() {
        return wholeCount;
    }

    void put(int frame, Packet packet) {
        if (packet.opcode.hasExtensionHeaders()
                || packet.dataBytes > 0
                || packet.opcode.completesOnLeaving
                || packet.train() != null) {
            rows[frame * ROW + SHAPE] = WHOLE;
            whole[frame] = packet;
            wholeCount++;
            unreliableEnds += packet.opcode.completesOnLeaving ? 1 : 0;
            return;
        }
        int flags = (packet.ackRequest ? ACK_REQUEST : 0)
                | (packet.solicited ? SOLICITED : 0)
                | (packet.global ? GLOBAL : 0)
                | packet.marks << MARKS_SHIFT;
        rows[frame * ROW + SOURCE] = packet.slid << Character.SIZE | packet.pkey;
        rows[frame * ROW + DESTINATION_QP] = packet.destinationQp;
        rows[frame * ROW + PSN] = packet.psn;
        rows[frame * ROW + SHAPE] = packet.payloadBytes << Character.SIZE | packet.opcode.code << Byte.SIZE | flags;
        packets.recycle(packet);
    }

    Packet take(int frame, int dlid, int sl) {
        if (rows[frame * ROW + SHAPE] != WHOLE) {
            return rebuild(frame, dlid, sl);
        }
        Packet packet = Objects.requireNonNull(whole[frame]);
        whole[frame] = null;
        wholeCount--;
        unreliableEnds -= packet.opcode.completesOnLeaving ? 1 : 0;
        return packet;
    }

    Packet copy(int frame, int dlid, int sl) {
        if (rows[frame * ROW + SHAPE] != WHOLE) {
            return rebuild(frame, dlid, sl);
        }
        Packet copy = packets.take();
        copy.copyFrom(Objects.requireNonNull(whole[frame]));
        return copy;
    }

    /** The packet of a frame that ends an unreliable message, and so is whole; null for any other. */
    @Nullable
    Packet unreliableEnd(int frame) {
        Packet packet = unreliableEnds == 0 ? null : whole[frame];
        return packet != null && packet.opcode.completesOnLeaving ? packet : null;
    }

    /** Null unless the frame is a train. */
    @Nullable
    Train train(int frame) {
        Packet packet = whole[frame];
        return packet == null ? null : packet.train();
    }

    int packetCount(int frame) {
        Packet packet = whole[frame];
        return packet == null ? 1 : packet.count();
    }

    /** Whether a frame's packet has one of some marks. */
    boolean has(int frame, int mark) {
        int shape = rows[frame * ROW + SHAPE];
        return shape == WHOLE ? Objects.requireNonNull(whole[frame]).has(mark) : (shape & mark << MARKS_SHIFT) != 0;
    }

    void mark(int frame, int mark) {
        if (rows[frame * ROW + SHAPE] == WHOLE) {
            Objects.requireNonNull(whole[frame]).mark(mark);
        } else {
            rows[frame * ROW + SHAPE] |= mark << MARKS_SHIFT;
        }
    }

    int readAhead(int frame) {
        return rows[frame * ROW] + rows[frame * ROW + ROW - 1];
    }

    private Packet rebuild(int frame, int dlid, int sl) {
        int shape = rows[frame * ROW + SHAPE];
        Packet packet = packets.take();
        packet.dlid = dlid;
        packet.sl = (byte) sl;
        packet.slid = rows[frame * ROW + SOURCE] >>> Character.SIZE;
        packet.pkey = (char) rows[frame * ROW + SOURCE];
        packet.destinationQp = rows[frame * ROW + DESTINATION_QP];
        packet.psn = rows[frame * ROW + PSN];
        packet.payloadBytes = shape >>> Character.SIZE;
        packet.opcode = Opcode.ofCode(shape >> Byte.SIZE & 0xFF);
        packet.ackRequest = (shape & ACK_REQUEST) != 0;
        packet.solicited = (shape & SOLICITED) != 0;
        packet.global = (shape & GLOBAL) != 0;
        packet.marks = (byte) ((shape & 0xFF) >> MARKS_SHIFT);
        return packet;
    }
}
