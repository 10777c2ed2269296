package io.ibemu.core.internal.wire;

import static io.ibemu.core.internal.wire.Frames.NEXT_IN_TURN;
import static io.ibemu.core.internal.wire.Frames.NEXT_OF_INPUT;

import io.ibemu.core.kapi.event.Event;
import io.ibemu.core.kapi.packet.Packet;
import java.util.Arrays;

/**
 * One VL of a transmitter: its credits, and the frames that wait for it. Each input has a queue of its own here (a
 * virtual output queue), and the inputs take turns by packet. As an event, it is the head-of-queue timer.
 */
final class VirtualLane extends Event {
    /** More than any buffer holds, so an empty VL is never ready. */
    private static final int NO_HEAD = Integer.MAX_VALUE / 2;

    final int id;
    final Transmitter owner;
    byte vl;
    private int bufferBlocks;
    private int credits;

    /** The first frame of each waiting input, linked in the order of their turns. */
    private int head;

    private int lastInTurn;
    private int[] lastOfInput;
    private int headBlocks = NO_HEAD;
    private long headSincePs;
    private long queuedBytes;

    VirtualLane(Transmitter owner, int id) {
        this.owner = owner;
        this.id = id;
        lastOfInput = new int[owner.port.node().portCount() + 1];
    }

    /** Gives it another size of buffer. Credits that are out stay out. */
    void setBuffer(int blocks) {
        credits += blocks - bufferBlocks;
        bufferBlocks = blocks;
    }

    /** Whether it has neither frames nor credits out, and so could as well be another VL. */
    boolean isUnused() {
        return head == Frames.NONE && credits == bufferBlocks;
    }

    /** Whether a frame waits and has its credits. */
    boolean isReady() {
        return headBlocks <= credits;
    }

    /** 1 if it is ready and else 0, without the branch that would keep the cache misses of a batch from overlapping. */
    int readiness() {
        return (headBlocks - 1 - credits) >>> (Integer.SIZE - 1);
    }

    int headBlocks() {
        return headBlocks;
    }

    int credits() {
        return credits;
    }

    int creditsOutstanding() {
        return bufferBlocks - credits;
    }

    long queuedBytes() {
        return queuedBytes;
    }

    /** Whether frames wait, and all came from this input. */
    boolean holdsOnly(Frames frames, int input) {
        return head != Frames.NONE && head == lastInTurn && frames.input(head) == input;
    }

    void spend(int blocks) {
        credits -= blocks;
        if (credits < 0) {
            throw new IllegalStateException(owner + " VL" + vl + " sent without credits");
        }
    }

    void refund(int blocks) {
        credits += blocks;
        if (credits > bufferBlocks) {
            throw new IllegalStateException(owner + " VL" + vl + " got back more credits than it spent");
        }
    }

    /** Returns whether the frame has become the head. */
    boolean add(Frames frames, int frame, long nowPs) {
        int input = frames.input(frame);
        if (input >= lastOfInput.length) {
            lastOfInput = Arrays.copyOf(lastOfInput, input + 1);
        }
        int before = lastOfInput[input];
        int wireBytes = frames.wireBytes(frame);
        lastOfInput[input] = frame;
        queuedBytes += wireBytes;
        frames.link(frame, NEXT_OF_INPUT, Frames.NONE, NO_HEAD);
        if (before != Frames.NONE) {
            frames.link(before, NEXT_OF_INPUT, frame, Packet.blocks(wireBytes));
            return false;
        }
        joinTurns(frames, frame, Packet.blocks(wireBytes));
        if (head == frame) {
            headSincePs = nowPs;
            watchHead();
        }
        return head == frame;
    }

    /** Takes the head out. The next frame of its input goes to the end of the turns. */
    int remove(Frames frames, long nowPs) {
        int frame = head;
        int behind = frames.next(frame, NEXT_OF_INPUT);
        boolean alone = frame == lastInTurn;
        head = alone ? Frames.NONE : frames.next(frame, NEXT_IN_TURN);
        headBlocks = alone ? NO_HEAD : frames.nextBlocks(frame, NEXT_IN_TURN);
        headSincePs = nowPs;
        queuedBytes -= frames.wireBytes(frame);
        if (behind == Frames.NONE) {
            lastOfInput[frames.input(frame)] = Frames.NONE;
        } else {
            joinTurns(frames, behind, frames.nextBlocks(frame, NEXT_OF_INPUT));
        }
        return frame;
    }

    /** Starts the head-of-queue timer, if it should run and does not. */
    void watchHead() {
        if (!isScheduled() && owner.expiresHeads && head != Frames.NONE) {
            long duePs = headSincePs + owner.qos().headOfQueueLifePs();
            owner.fabric.loop.schedule(this, Math.max(duePs, owner.fabric.loop.nowPs()));
        }
    }

    @Override
    protected void fire() {
        long waitedPs = owner.fabric.loop.nowPs() - headSincePs;
        if (head != Frames.NONE && owner.expiresHeads && waitedPs >= owner.qos().headOfQueueLifePs()) {
            owner.expireHead(this, owner.fabric.loop.nowPs());
        }
        watchHead();
    }

    int head() {
        return head;
    }

    /** Reads what a frame from an input needs to join its queue. */
    int readAheadQueue(int input) {
        return input < lastOfInput.length ? lastOfInput[input] : 0;
    }

    private void joinTurns(Frames frames, int frame, int blocks) {
        if (head == Frames.NONE) {
            head = frame;
            headBlocks = blocks;
        } else {
            frames.link(lastInTurn, NEXT_IN_TURN, frame, blocks);
        }
        lastInTurn = frame;
    }
}
