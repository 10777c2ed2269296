package io.ibemu.hfi1.internal.psm;

import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The packets to and from one peer by PIO, or by SDMA, or those of one window. They are taken only in order, and after a
 * loss the sender goes back. PSNs wrap, with {@code ackedPsn <= nextPsn <= endPsn}.
 */
final class Flow {
    static final int PIO = 0;
    static final int SDMA = 1;

    /** The numbers from here up are those that receivers give to their windows. */
    static final int FIRST_WINDOW = 2;

    private static final int NO_GENERATION = -1;

    Link link;
    int number;

    /** Its SDMA requests that the driver has not ended, and the engine of the latest. */
    int requests;

    int engine;

    /** Whether it is in its sender's queue. */
    boolean queued;

    /** Whether the peer has asked for an acknowledgement that is not yet queued. */
    boolean owesAck;

    /** Whether the {@link LossWatch} has it. */
    boolean watched;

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

    /** A window's packets start a new generation whenever the sender goes back. Other flows have only one. */
    private byte generation;

    /** The generation that has had its NAK since a packet last came in order. */
    private short refusedGeneration = NO_GENERATION;

    Flow(Link link, int number) {
        this.link = link;
        this.number = number;
    }

    /** Starts afresh as the flow of another window. */
    void reuse(Link newLink, int newNumber) {
        link = newLink;
        number = newNumber;
        ackedPsn = 0;
        nextPsn = 0;
        endPsn = 0;
        freshPsn = 0;
        expectedPsn = 0;
        refusedGeneration = NO_GENERATION;
    }

    boolean isWindow() {
        return number >= FIRST_WINDOW;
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

    /** The first burst that has not been acknowledged. */
    Burst oldest() {
        return Objects.requireNonNull(oldest);
    }

    /** The burst of the next packet. */
    Burst unsent() {
        return Objects.requireNonNull(unsent);
    }

    int nextPsn() {
        return nextPsn;
    }

    int endPsn() {
        return endPsn;
    }

    int generation() {
        return Byte.toUnsignedInt(generation);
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
        if (isWindow()) {
            generation++;
        }
    }

    int expectedPsn() {
        return expectedPsn;
    }

    /** Takes an incoming packet if it is the next. */
    boolean accept(int psn) {
        boolean next = Header.distance(psn, expectedPsn) == 0;
        if (next) {
            expectedPsn++;
            refusedGeneration = NO_GENERATION;
        }
        return next;
    }

    /** Whether something before that PSN has not arrived. */
    boolean lacksBefore(int psn) {
        return Header.distance(psn, expectedPsn) > 0;
    }

    /** Notes a loss among the packets of a generation. Returns whether it is the first since one came in order. */
    boolean refuse(int itsGeneration) {
        boolean first = refusedGeneration != itsGeneration;
        refusedGeneration = (short) itsGeneration;
        return first;
    }

    private int packetsOf(Burst burst) {
        return Math.max(1, (burst.bytes + fragmentBytes - 1) / fragmentBytes);
    }
}
