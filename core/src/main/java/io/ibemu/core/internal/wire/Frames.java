package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.EventHandler;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import java.util.Arrays;

/**
 * Packets as links and switches see them. A frame is the number of a row of eight ints, and a hop touches nothing else of the
 * packet. {@link Contents} keeps the rest until an adapter takes the packet off the wire.
 */
final class Frames {
    /** No frame. Its row exists and holds zeros, so reading ahead needs no test for it. */
    static final int NONE = 0;

    /** | DLID:16 | on a detour:1 | SL:4 | input:11 | */
    private static final int ROUTE = 0;

    private static final int WIRE_BYTES = 1;
    private static final int LENGTH_PS = 2;
    private static final int CREDITOR = 3;

    /** Each link is a frame and then its size, so that a queue can move up without a look at the frame that comes next. */
    static final int NEXT_OF_INPUT = 4;

    static final int NEXT_IN_TURN = 6;
    private static final int ROW = 8;

    private static final int SL_SHIFT = 11;
    private static final int DLID_SHIFT = 16;
    private static final int INPUT_MASK = (1 << SL_SHIFT) - 1;
    private static final int DETOUR_BIT = PortLanes.ON_DETOUR << SL_SHIFT;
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
        spare = next(frame, NEXT_OF_INPUT);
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
        link(frame, NEXT_OF_INPUT, spare, 0);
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

    /** What decides its VL: its SL, and {@link PortLanes#ON_DETOUR}. */
    int laneKey(int frame) {
        return (char) rows[frame * ROW + ROUTE] >> SL_SHIFT;
    }

    boolean isOnDetour(int frame) {
        return (rows[frame * ROW + ROUTE] & DETOUR_BIT) != 0;
    }

    void setOnDetour(int frame, boolean onDetour) {
        rows[frame * ROW + ROUTE] = (rows[frame * ROW + ROUTE] & ~DETOUR_BIT) | (onDetour ? DETOUR_BIT : 0);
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

    /** The frame behind it in its input's queue, or the first frame of the input whose turn comes after its own. */
    int next(int frame, int link) {
        return rows[frame * ROW + link];
    }

    int nextBlocks(int frame, int link) {
        return rows[frame * ROW + link + 1];
    }

    void link(int frame, int link, int next, int nextBlocks) {
        rows[frame * ROW + link] = next;
        rows[frame * ROW + link + 1] = nextBlocks;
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
