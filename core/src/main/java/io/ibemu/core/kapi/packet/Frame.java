package io.ibemu.core.kapi.packet;

import io.ibemu.core.kapi.event.Event;
import org.jspecify.annotations.Nullable;

/**
 * A packet as links and switches see it. These fields sit in a class of their own so that they sit together in memory:
 * a hop touches nothing else of the packet. A device sets the DLID and the SL, and leaves the rest to the wire.
 */
public abstract sealed class Frame extends Event permits Packet {
    /** Credits count blocks of this size. */
    public static final int BLOCK_BYTES = 64;

    /** The VL whose credits a packet holds while it sits in the buffer at that VL's far end. */
    public interface Creditor {
        void refund(int blocks);
    }

    public int dlid;
    public byte sl;

    /** Which of its port's inputs it waits in: the switch port that it entered by, or an adapter's engine. */
    public short input;

    /** From the LRH to the VCRC. */
    public int wireBytes;

    /** How long after its head its tail arrives. */
    public int lengthPs;

    /** What it reaches when it next fires. */
    public @Nullable Stage stage;

    public @Nullable Creditor creditor;
    public @Nullable Packet nextOfInput;
    public @Nullable Packet nextInTurn;

    /** One field from each cache line that these span. */
    public final int prefetchFrame() {
        return (int) timePs() + dlid + (nextInTurn == null ? 0 : 1);
    }

    public final int blocks() {
        return (wireBytes + BLOCK_BYTES - 1) / BLOCK_BYTES;
    }
}
