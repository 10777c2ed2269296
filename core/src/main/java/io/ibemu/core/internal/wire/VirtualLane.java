package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.Event;
import io.ibemu.core.kapi.packet.Frame;
import io.ibemu.core.kapi.packet.Packet;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One VL of a transmitter: its credits, and the packets that wait for it. Each input has a queue of its own here (a
 * virtual output queue), and the inputs take turns by packet. As an event, it is the head-of-queue timer.
 */
final class VirtualLane extends Event implements Frame.Creditor {

    private static final Packet[] NO_INPUTS = {};

    final int vl;
    private final Transmitter owner;
    private final int bufferBlocks;
    private int credits;

    /** The first packet of each waiting input, linked in the order of their turns. */
    private @Nullable Packet head;

    private @Nullable Packet lastInTurn;
    private @Nullable Packet[] lastOfInput = NO_INPUTS;
    private long headSincePs;

    VirtualLane(Transmitter owner, int vl, int bufferBlocks) {
        this.owner = owner;
        this.vl = vl;
        this.bufferBlocks = bufferBlocks;
        credits = bufferBlocks;
    }

    boolean isEmpty() {
        return head == null;
    }

    /** Whether a packet waits and has its credits. */
    boolean isReady() {
        return head != null && affords(head);
    }

    boolean affords(Packet packet) {
        return packet.blocks() <= credits;
    }

    int headBlocks() {
        return Objects.requireNonNull(head).blocks();
    }

    int creditsOutstanding() {
        return bufferBlocks - credits;
    }

    void spend(Packet packet) {
        credits -= packet.blocks();
        packet.creditor = this;
        if (credits < 0) {
            throw new IllegalStateException(owner + " VL" + vl + " sent without credits");
        }
    }

    @Override
    public void refund(int blocks) {
        credits += blocks;
        if (credits > bufferBlocks) {
            throw new IllegalStateException(owner + " VL" + vl + " got back more credits than it spent");
        }
        if (isReady()) {
            owner.wake();
        }
    }

    void add(Packet packet, long nowPs) {
        if (packet.input >= lastOfInput.length) {
            lastOfInput = Arrays.copyOf(
                    lastOfInput, Math.max(packet.input, owner.port.node().portCount()) + 1);
        }
        Packet before = lastOfInput[packet.input];
        lastOfInput[packet.input] = packet;
        packet.nextOfInput = null;
        if (before != null) {
            before.nextOfInput = packet;
            return;
        }
        if (head == null) {
            headSincePs = nowPs;
            watchHead();
        }
        joinTurns(packet);
    }

    Packet remove(long nowPs) {
        Packet packet = Objects.requireNonNull(head);
        head = packet.nextInTurn;
        headSincePs = nowPs;
        if (packet.nextOfInput == null) {
            lastOfInput[packet.input] = null;
        } else {
            joinTurns(packet.nextOfInput);
        }
        return packet;
    }

    @Override
    protected void fire() {
        if (head != null && timePs() - headSincePs >= owner.headOfQueueLifePs) {
            owner.expireHead(this);
        }
        if (head != null) {
            watchHead();
        }
    }

    /** One field from each cache line that this object spans. */
    int prefetchFields() {
        return (int) timePs() + credits + (lastInTurn == null ? 0 : 1);
    }

    /** What a packet from an input reads to join its queue. */
    int prefetchQueue(int input) {
        Packet last = input < lastOfInput.length ? lastOfInput[input] : null;
        return last == null ? credits : last.wireBytes;
    }

    /** What a refund reads: nothing more, unless a packet waits. */
    int prefetchRefund() {
        return head == null ? credits : head.prefetchFrame() + owner.prefetchFields();
    }

    /** What taking the head reads: the packets that move up. */
    int prefetchNext() {
        Packet first = head;
        if (first == null) {
            return 0;
        }
        Packet behind = first.nextOfInput;
        Packet rival = first.nextInTurn;
        return (behind == null ? prefetchQueue(first.input) : behind.wireBytes)
                + (rival == null ? 0 : rival.wireBytes + Objects.requireNonNull(lastInTurn).wireBytes);
    }

    private void joinTurns(Packet packet) {
        packet.nextInTurn = null;
        if (head == null) {
            head = packet;
        } else {
            Objects.requireNonNull(lastInTurn).nextInTurn = packet;
        }
        lastInTurn = packet;
    }

    private void watchHead() {
        if (!isScheduled() && owner.headOfQueueLifePs > 0) {
            owner.loop.schedule(this, headSincePs + owner.headOfQueueLifePs);
        }
    }
}
