package io.ibemu.hfi1.internal.chip;

import io.ibemu.core.kapi.packet.Packet;
import org.agrona.collections.LongArrayQueue;

/** A sender on the chip. Its packets leave in order, so one that waits for its VL holds up all behind it. */
public abstract class Egress {
    final Chip chip;

    private final int input;

    /** Two words for each packet on its way out: when it was ready to leave, and the sender's own word. */
    private final LongArrayQueue leaving = new LongArrayQueue(Long.MIN_VALUE);

    private int vl;
    private long latestReadyPs;
    private long latestSentPs;
    private long heldPs;

    @SuppressWarnings("this-escape")
    Egress(Chip chip) {
        this.chip = chip;
        input = chip.add(this);
    }

    /** The time for which its next packet was kept waiting by other traffic, or by a VL without credits. */
    public final long heldPs() {
        return heldPs;
    }

    /** A packet has started to leave, and will be gone at {@code donePs}. */
    abstract void left(long word, long donePs);

    final boolean isDrained() {
        return leaving.isEmpty();
    }

    /** The port queues by VL, so order across VLs is kept here. */
    final boolean mayLaunch(Packet packet) {
        return isDrained() || chip.end.vlOf(packet.sl) == vl;
    }

    final void launch(Packet packet, long readyPs, long word) {
        vl = chip.end.vlOf(packet.sl);
        leaving.addLong(readyPs);
        leaving.addLong(word);
        latestReadyPs = Math.max(latestReadyPs, readyPs);
        chip.end.sendAt(packet, input, latestReadyPs);
    }

    final void sent(long donePs) {
        long nowPs = chip.loop.nowPs();
        heldPs += Math.max(0, nowPs - Math.max(leaving.pollLong(), latestSentPs));
        latestSentPs = nowPs;
        left(leaving.pollLong(), donePs);
    }
}
