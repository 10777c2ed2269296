package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.ring.Ring;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.internal.memory.ScatterList;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.kapi.device.QpAttributes;
import io.ibemu.verbs.kapi.provider.PacketSource;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the device keeps for a QP of either type: its state, and the completion and flushing of its work. */
public abstract sealed class QpContext permits RcContext, UdContext {
    public final int number;
    final PortTransport transport;
    final int domain;
    final Ring sends;
    private final QpQueues queues;
    private volatile QueuePair.State state = QueuePair.State.RESET;
    int pkey;
    int qkey;
    int maxReads = QpAttributes.MAX_READS;
    boolean global;
    private @Nullable StaticRate staticRate;

    /** Whether its program has left with packets on their way to it. */
    boolean abandoned;

    /** The position of the first send that has not completed. Unsignalled ones before it may still hold their slots. */
    long oldestSend;

    /** The receive that an incoming message is filling. */
    private @Nullable ScatterList receive;

    private boolean receiving;
    private long receiveId;

    QpContext(PortTransport transport, int number, QpQueues queues) {
        this.transport = transport;
        this.number = number;
        this.queues = queues;
        domain = queues.domain();
        sends = queues.sends();
    }

    /** The one field that the driver reads. */
    public final QueuePair.State state() {
        return state;
    }

    public final void set(QpAttributes attributes) {
        maxReads = attributes.maxReads();
        global = attributes.global();
        staticRate = attributes.staticRateGbps() == 0
                ? null
                : new StaticRate(attributes.staticRateGbps(), transport.loop(), this::resume);
    }

    public final void abandon() {
        reset();
        abandoned = true;
    }

    public final void toInit(int partitionKey, int queueKey) {
        advance(QueuePair.State.RESET, QueuePair.State.INIT);
        pkey = partitionKey;
        qkey = queueKey;
    }

    public final void toReadyToReceive() {
        advance(QueuePair.State.INIT, QueuePair.State.RTR);
    }

    public final void toReadyToSend(int psn) {
        advance(QueuePair.State.RTR, QueuePair.State.RTS);
        startSending(psn & Psn.MASK);
    }

    public final void toError() {
        state = QueuePair.State.ERROR;
        halt();
        flush();
    }

    public final void reset() {
        state = QueuePair.State.RESET;
        halt();
        receiving = false;
        oldestSend = sends.tail();
        sends.releaseTo(oldestSend);
        Ring receives = ownReceives();
        if (receives != null) {
            receives.releaseTo(receives.tail());
        }
    }

    /** The driver has posted work. */
    public final void doorbell() {
        if (state == QueuePair.State.RTS) {
            transport.provider.schedule(sender());
        } else if (state == QueuePair.State.ERROR) {
            flush();
        }
    }

    final void dispose() {
        reset();
        sends.dispose();
        Ring receives = ownReceives();
        if (receives != null) {
            receives.dispose();
        }
    }

    abstract PacketSource sender();

    /** Offers the provider whatever waited for the static rate. */
    abstract void resume();

    abstract void startSending(int psn);

    /** Stops timers and forgets work in progress. */
    abstract void halt();

    /** Whether a packet is meant for a QP like this one, in its present state. */
    abstract boolean accepts(Packet packet);

    abstract void receive(Packet packet);

    /** Reads ahead for {@link #receive}. */
    int readAheadReceive() {
        return number;
    }

    final boolean isSending() {
        return state == QueuePair.State.RTS;
    }

    final boolean isReceiving() {
        return state == QueuePair.State.RTS || state == QueuePair.State.RTR;
    }

    /** Whether the static rate holds the next packet back. */
    final boolean isResting() {
        return staticRate != null && staticRate.isResting();
    }

    /** A packet has been cut. Only ACKs, which wait in no queue, are not reported here. */
    final void launched(Packet packet) {
        if (staticRate != null) {
            staticRate.restAfter(packet);
        }
    }

    final WorkEntry sendAt(long position) {
        sends.read(position, transport.entry);
        return transport.entry;
    }

    /** Completes the oldest send. An error, or a CQ that overruns, fails the QP. */
    final void completeSend(Status status) {
        completeSendInBatch(status);
        announceSends();
    }

    /** The same, but a success shows only after {@link #announceSends}. */
    final void completeSendInBatch(Status status) {
        if (!retireSend(status) || status != Status.SUCCESS) {
            toError();
        }
    }

    final void announceSends() {
        queues.sendCq().announce(false);
    }

    /** Takes the next posted receive for an incoming message; null if there is none. */
    final @Nullable ScatterList takeReceive() {
        Ring receives = queues.receives();
        if (receives == null || receives.isEmpty()) {
            transport.outOfBuffer++;
            return null;
        }
        if (receive == null) {
            receive = new ScatterList();
        }
        receives.read(receives.head(), transport.entry);
        transport.entry.readSegments(receive);
        receiveId = transport.entry.id();
        receiving = true;
        receives.releaseTo(receives.head() + 1);
        return receive;
    }

    final ScatterList currentReceive() {
        return Objects.requireNonNull(receive);
    }

    /** Completes the taken receive with its last packet. An error, or a CQ that overruns, fails the QP. */
    final void completeReceive(Status status, Packet last, int sourceQp, int bytes) {
        Operation operation = last.opcode.kind == Opcode.Kind.WRITE ? Operation.RECEIVE_RDMA_WRITE : Operation.RECEIVE;
        Completion completion = completion(receiveId, operation, status, bytes);
        completion.sourceQp = sourceQp;
        completion.slid = last.slid;
        completion.hasImmediate = last.opcode.hasImmediate;
        completion.immediate = last.opcode.hasImmediate ? last.immediate : 0;
        receiving = false;
        if (!transport.push(queues.receiveCq(), last.solicited) || status != Status.SUCCESS) {
            toError();
        }
    }

    private boolean retireSend(Status status) {
        WorkEntry send = sendAt(oldestSend++);
        if (status == Status.SUCCESS && !send.isSignalled()) {
            return true;
        }
        completion(send.id(), send.operation(), status, send.bytes());
        // The slot is free before the completion shows, so that whoever sees the one can use the other.
        sends.releaseTo(oldestSend);
        return status == Status.SUCCESS ? transport.add(queues.sendCq()) : transport.push(queues.sendCq(), false);
    }

    private void flush() {
        while (oldestSend < sends.tail()) {
            retireSend(Status.FLUSHED);
        }
        sends.releaseTo(oldestSend);
        Ring receives = ownReceives();
        while (receiving || (receives != null && !receives.isEmpty() && takeReceive() != null)) {
            receiving = false;
            completion(receiveId, Operation.RECEIVE, Status.FLUSHED, 0);
            transport.push(queues.receiveCq(), false);
        }
    }

    private Completion completion(long id, Operation operation, Status status, int bytes) {
        Completion completion = transport.completion;
        completion.id = id;
        completion.operation = operation;
        completion.status = status;
        completion.bytes = bytes;
        completion.qpNumber = number;
        completion.sourceQp = 0;
        completion.slid = 0;
        completion.hasImmediate = false;
        completion.immediate = 0;
        return completion;
    }

    private @Nullable Ring ownReceives() {
        return queues.sharedReceives() ? null : queues.receives();
    }

    private void advance(QueuePair.State from, QueuePair.State to) {
        if (state != from) {
            throw new VerbsException(
                    VerbsException.Errno.EINVAL,
                    "QP " + number + " is in " + state + ", and " + to + " follows only " + from);
        }
        state = to;
    }
}
