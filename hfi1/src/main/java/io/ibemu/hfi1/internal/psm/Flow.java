package io.ibemu.hfi1.internal.psm;

import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The packets to and from one peer by PIO, or by SDMA, or those of one window. They are taken only in order, and after a loss the sender goes
 * back. PSNs wrap, with {@code ackedPsn <= nextPsn <= endPsn}.
 */
final class Flow {
    static final int PIO = 0;
    static final int SDMA = 1;

    /** The numbers from here up are those of windows that have flows of their own. */
    static final int FIRST_WINDOW = 2;

    static final int LAST_WINDOW = 255;

    final Link link;
    final int number;

    /** Its SDMA requests that the driver has not ended, and the engine of the latest. */
    int requests;

    int engine;

    /** Whether it is in its sender's queue. */
    boolean queued;

    /** Whether the peer has asked for an acknowledgement that is not yet queued. */
    boolean owesAck;

    /** Whether the {@link LossWatch} has it, and when it last sent. */
    boolean watched;

    long sentAtPs;

    private @Nullable Burst oldest;
    private @Nullable Burst unsent;
    private @Nullable Burst newest;
    private int fragmentBytes;
    private int ackedPsn;
    private int nextPsn;
    private int endPsn;

    /** The furthest that {@code nextPsn} has been. */
    private int freshPsn;

    private int expectedPsn;

    /** How far ahead the last packet was that came out of order, or 0 if one has come in order since. */
    private int strayDistance;

    Flow(Link link, int number) {
        this.link = link;
        this.number = number;
    }

    /** Whether all that it was given has been acknowledged. */
    boolean isIdle() {
        return oldest == null;
    }

    /** Queues a burst, to go in packets with at most so much data. */
    void add(Burst burst, int mostBytes) {
        fragmentBytes = Math.min(mostBytes, link.route.mtuBytes());
        endPsn += packetsOf(burst);
        burst.endPsn = endPsn;
        burst.next = null;
        if (oldest == null) {
            oldest = burst;
        } else {
            Objects.requireNonNull(newest).next = burst;
        }
        newest = burst;
        unsent = unsent != null ? unsent : burst;
    }

    boolean hasUnsent() {
        return unsent != null;
    }

    boolean awaitsAck() {
        return ackedPsn != nextPsn;
    }

    /** The burst of the next packet. */
    Burst unsent() {
        return Objects.requireNonNull(unsent);
    }

    int nextPsn() {
        return nextPsn;
    }

    int fragmentBytes() {
        return fragmentBytes;
    }

    /** What is left to send of that burst. */
    int packetsLeft() {
        return unsent().endPsn - nextPsn;
    }

    int bytesLeft() {
        return unsent().bytes - (packetsOf(unsent()) - packetsLeft()) * fragmentBytes;
    }

    /** Those of {@link #packetsLeft} that it has sent before. */
    int packetsToRepeat() {
        return Math.min(packetsLeft(), freshPsn - nextPsn);
    }

    void sent(int packets) {
        nextPsn += packets;
        freshPsn += Math.max(0, nextPsn - freshPsn);
        if (packetsLeft() == 0) {
            unsent = unsent().next;
        }
    }

    /** Takes an acknowledgement of all before a PSN, and hands over the bursts that it ends. */
    void acknowledge(int psn, Consumer<Burst> ended) {
        ackedPsn += Math.max(0, Header.distance(psn, ackedPsn));
        while (oldest != null && oldest.endPsn - ackedPsn <= 0) {
            Burst burst = oldest;
            oldest = burst.next;
            ended.accept(burst);
        }
        if (nextPsn - ackedPsn < 0) {
            goBack();
        }
    }

    void goBack() {
        nextPsn = ackedPsn;
        unsent = oldest;
    }

    int expectedPsn() {
        return expectedPsn;
    }

    /** Takes an incoming packet if it is the next. */
    boolean accept(int psn) {
        boolean next = Header.distance(psn, expectedPsn) == 0;
        if (next) {
            expectedPsn++;
            strayDistance = 0;
        }
        return next;
    }

    /**
     * Whether a packet that was not taken shows a loss that the sender has not been told of. PSM2 tells once, until
     * a packet comes in order. Where packets cannot overtake, one that is no further ahead than the last shows a new loss.
     */
    boolean revealsLoss(int psn) {
        int distance = Header.distance(psn, expectedPsn);
        if (link.far.mayReorder() && (strayDistance > 0 || distance < 0)) {
            return false;
        }
        boolean news = distance > 0 && (strayDistance == 0 || distance <= strayDistance);
        strayDistance = Math.max(0, distance);
        return news;
    }

    private int packetsOf(Burst burst) {
        return Math.max(1, (burst.bytes + fragmentBytes - 1) / fragmentBytes);
    }
}
