package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.EventHandler;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import java.util.Arrays;

/**
 * Packets as links and switches see them. A frame is the number of a row of six ints, and a hop touches nothing else of the
 * packet. {@link Contents} keeps the rest until an adapter takes the packet off the wire.
 */
final class Frames {
    /** No frame. Its row exists and holds zeros, so reading ahead needs no test for it. */
    static final int NONE = 0;

    /** | DLID:16 | SL:4 | input:12 | */
    private static final int ROUTE = 0;

    private static final int WIRE_BYTES = 1;
    private static final int LENGTH_PS = 2;
    private static final int CREDITOR = 3;
    private static final int NEXT_OF_INPUT = 4;
    private static final int NEXT_IN_TURN = 5;
    private static final int ROW = 6;

    private static final int SL_SHIFT = 12;
    private static final int DLID_SHIFT = 16;
    private static final int INPUT_MASK = (1 << SL_SHIFT) - 1;
    private static final int FIRST_CAPACITY = 256;

    final Contents contents;
    private int[] rows = new int[FIRST_CAPACITY * ROW];
    private int made = 1;
    private int spare = NONE;
    private int inUse;

    Frames(PacketPool packets) {
        contents = new Contents(packets, FIRST_CAPACITY);
    }

    /** Takes a packet over. Its frame has no creditor. */
    int admit(Packet packet, int input) {
        int frame = spare != NONE ? spare : make();
        spare = nextOfInput(frame);
        inUse++;
        rows[frame * ROW + ROUTE] = packet.dlid << DLID_SHIFT | packet.sl << SL_SHIFT | input;
        rows[frame * ROW + WIRE_BYTES] = packet.wireBytes();
        rows[frame * ROW + CREDITOR] = Packet.NO_CREDITOR;
        contents.put(frame, packet);
        return frame;
    }

    /** Ends a frame, and gives its packet back, which now holds its place in the buffer. */
    Packet release(int frame) {
        Packet packet = contents.take(frame, dlid(frame), sl(frame));
        packet.creditor = creditor(frame);
        setNextOfInput(frame, spare);
        spare = frame;
        inUse--;
        return packet;
    }

    /** A frame's packet, for whoever only looks. The caller must recycle it. */
    Packet copyOf(int frame) {
        return contents.copy(frame, dlid(frame), sl(frame));
    }

    int inUse() {
        return inUse;
    }

    int dlid(int frame) {
        return rows[frame * ROW + ROUTE] >>> DLID_SHIFT;
    }

    int sl(int frame) {
        return rows[frame * ROW + ROUTE] >> SL_SHIFT & 0xF;
    }

    /** Which of a port's inputs it waits in: the switch port that it entered by, or an adapter's engine. */
    int input(int frame) {
        return rows[frame * ROW + ROUTE] & INPUT_MASK;
    }

    /** From the LRH to the VCRC. */
    int wireBytes(int frame) {
        return rows[frame * ROW + WIRE_BYTES];
    }

    /** How long after its head its tail arrives. */
    int lengthPs(int frame) {
        return rows[frame * ROW + LENGTH_PS];
    }

    /** Whose buffer it fills: see {@link Credits}. */
    int creditor(int frame) {
        return rows[frame * ROW + CREDITOR];
    }

    /** Notes how it crosses a cable. */
    void setCrossing(int frame, int input, int lengthPs, int creditor) {
        rows[frame * ROW + ROUTE] = (rows[frame * ROW + ROUTE] & ~INPUT_MASK) | input;
        rows[frame * ROW + LENGTH_PS] = lengthPs;
        rows[frame * ROW + CREDITOR] = creditor;
    }

    /** The frame behind it in its input's queue. */
    int nextOfInput(int frame) {
        return rows[frame * ROW + NEXT_OF_INPUT];
    }

    void setNextOfInput(int frame, int next) {
        rows[frame * ROW + NEXT_OF_INPUT] = next;
    }

    /** The first frame of the input whose turn comes after its own. */
    int nextInTurn(int frame) {
        return rows[frame * ROW + NEXT_IN_TURN];
    }

    void setNextInTurn(int frame, int next) {
        rows[frame * ROW + NEXT_IN_TURN] = next;
    }

    int readAhead(int frame) {
        return rows[frame * ROW] + rows[frame * ROW + ROW - 1];
    }

    private int make() {
        if (made * ROW == rows.length) {
            if (made == EventHandler.SUBJECTS) {
                throw new OutOfMemoryError("the fabric holds " + made + " packets at once");
            }
            rows = Arrays.copyOf(rows, 2 * rows.length);
            contents.growTo(2 * made);
        }
        return made++;
    }
}
