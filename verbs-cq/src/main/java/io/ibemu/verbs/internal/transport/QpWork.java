package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.AsyncEvent;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.internal.memory.Region;
import io.ibemu.verbs.internal.memory.ScatterList;
import io.ibemu.verbs.internal.queue.CompletionEntry;
import io.ibemu.verbs.internal.queue.CompletionRing;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.internal.queue.WorkQueue;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A QP's work requests at the device: it reads them, and completes, flushes or drops them. */
public abstract sealed class QpWork permits QpContext {
    public final int number;
    final PortTransport transport;
    final int domain;
    final WorkQueue sends;
    private final QpQueues queues;

    /** The position of the first send that has not completed. Unsignalled ones before it may still hold their slots. */
    long oldestSend;

    /** The position after the latest send whose slot a completion has taken over. */
    private long reportedSend;

    /** The receive that an incoming message is filling. */
    private @Nullable ScatterList receive;

    private boolean receiving;
    private long receiveId;

    QpWork(PortTransport transport, int number, QpQueues queues) {
        this.transport = transport;
        this.number = number;
        this.queues = queues;
        domain = queues.domain();
        sends = queues.sends();
    }

    /** Fails the QP, which then flushes. */
    abstract void toError();

    final boolean sharesReceives() {
        return queues.sharedLimit() != null;
    }

    /** Forgets all work, without completions. */
    final void dropWork() {
        if (receiving) {
            receiving = false;
            receives().free(1);
        }
        oldestSend = sends.tail();
        sends.releaseTo(oldestSend);
        sends.free(takeSendSlots());
        WorkQueue receives = ownReceives();
        if (receives != null) {
            int dropped = receives.size();
            receives.releaseTo(receives.tail());
            receives.free(dropped);
        }
    }

    /** Follows a {@link #dropWork}. */
    final void dispose() {
        sends.dispose();
        WorkQueue receives = ownReceives();
        if (receives != null) {
            receives.dispose();
        }
    }

    final void raise(AsyncEvent.Type type) {
        queues.events().raise(type);
    }

    final WorkEntry sendAt(long position) {
        return sends.read(position, transport.entry);
    }

    final ScatterList segmentsOf(WorkEntry send) {
        return sends.readSegments(send, transport.segments);
    }

    /**
     * Fills a packet's payload from an offset in a request, or returns false if its memory may not be read. All of that is
     * checked with the first packet, so that a bad request sends nothing.
     */
    final boolean load(WorkEntry send, int offset, Packet packet) {
        if (send.isInline()) {
            sends.readInline(send, offset, packet);
            return true;
        }
        ScatterList segments = segmentsOf(send);
        boolean startsLongMessage = offset == 0 && packet.payloadBytes < segments.bytes();
        return (!startsLongMessage || segments.isValid(transport.regions, domain, Region.LOCAL_READ))
                && segments.gather(transport.regions, domain, offset, packet);
    }

    /** Completes the oldest send. An error, or a CQ that overruns, fails the QP. */
    final void completeSend(Status status) {
        completeSendInBatch(sendAt(oldestSend), status);
        announceSends();
    }

    /** The same, but a success shows only after {@link #announceSends}. */
    final void completeSendInBatch(WorkEntry oldest, Status status) {
        failIfDue(retireSend(oldest, status), status);
    }

    final void announceSends() {
        announceSends(false);
    }

    /** The receive for a new message: the next that is posted, or that of one that broke off. Null if there is none. */
    final @Nullable ScatterList takeReceive() {
        if (receiving) {
            return receive;
        }
        WorkQueue receives = queues.receives();
        if (receives == null || receives.head() == receives.tail()) {
            transport.outOfBuffer++;
            if (receives != null) {
                receives.missed();
            }
            return null;
        }
        if (receive == null) {
            receive = new ScatterList();
        }
        WorkEntry posted = receives.read(receives.head(), transport.entry);
        receives.readSegments(posted, receive);
        receiveId = posted.id();
        receiving = true;
        receives.releaseTo(receives.head() + 1);
        if (queues.sharedLimit() != null) {
            queues.sharedLimit().check(receives);
        }
        return receive;
    }

    final ScatterList currentReceive() {
        return Objects.requireNonNull(receive);
    }

    /** Completes the taken receive with its last packet. A CQ that overruns fails the QP. */
    final void completeReceive(Packet last, int sourceQp, int bytes) {
        Operation operation = last.opcode.kind == Opcode.Kind.WRITE ? Operation.RECEIVE_RDMA_WRITE : Operation.RECEIVE;
        CompletionEntry entry = retireReceive(operation, Status.SUCCESS, bytes);
        if (entry != null) {
            entry.writeSource(sourceQp, last);
        }
        queues.receiveCq().announce(last.solicited);
        failIfDue(entry != null, Status.SUCCESS);
    }

    /** Fails the taken receive, and with it the QP. */
    final void failReceive(Status status) {
        failIfDue(reportFailedReceive(status), status);
    }

    private void failIfDue(boolean cqTookIt, Status status) {
        if (!cqTookIt) {
            toError();
            raise(AsyncEvent.Type.QP_FATAL);
        } else if (status != Status.SUCCESS) {
            toError();
        }
    }

    private boolean retireSend(WorkEntry send, Status status) {
        oldestSend++;
        if (status == Status.SUCCESS && !send.isSignalled()) {
            return true;
        }
        int slots = takeSendSlots();
        CompletionEntry entry = claim(queues.sendCq(), send.id(), send.operation(), status);
        if (entry != null) {
            entry.write(send.id(), send.bytes(), number, send.operation(), status, slots);
        } else {
            sends.free(slots);
        }
        if (status != Status.SUCCESS) {
            announceSends(true);
        }
        return entry != null;
    }

    private int takeSendSlots() {
        int slots = (int) (oldestSend - reportedSend);
        reportedSend = oldestSend;
        return slots;
    }

    /** The ring has room before the completions show, so that whoever polls one can post. */
    private void announceSends(boolean failed) {
        sends.releaseTo(reportedSend);
        queues.sendCq().announce(failed);
    }

    /** Returns its completion, for the caller to announce; null if the CQ has overrun. */
    private @Nullable CompletionEntry retireReceive(Operation operation, Status status, int bytes) {
        receiving = false;
        CompletionEntry entry = claim(queues.receiveCq(), receiveId, operation, status);
        if (entry != null) {
            entry.write(receiveId, bytes, number, operation, status, 1);
        } else {
            receives().free(1);
        }
        return entry;
    }

    private boolean reportFailedReceive(Status status) {
        boolean added = retireReceive(Operation.RECEIVE, status, 0) != null;
        queues.receiveCq().announce(true);
        return added;
    }

    final void flush() {
        while (oldestSend < sends.tail()) {
            retireSend(sendAt(oldestSend), Status.FLUSHED);
        }
        sends.releaseTo(oldestSend);
        sends.free(takeSendSlots());
        announceSends(false);
        WorkQueue receives = ownReceives();
        while (receiving || (receives != null && receives.size() > 0 && takeReceive() != null)) {
            reportFailedReceive(Status.FLUSHED);
        }
    }

    private @Nullable CompletionEntry claim(CompletionRing cq, long id, Operation operation, Status status) {
        int outcome = operation.ordinal() << Byte.SIZE | status.ordinal();
        transport.trace.record(Trace.Kind.COMPLETION, transport.node, number, outcome, id);
        return cq.claim();
    }

    private WorkQueue receives() {
        return Objects.requireNonNull(queues.receives());
    }

    private @Nullable WorkQueue ownReceives() {
        return queues.sharedLimit() == null ? queues.receives() : null;
    }
}
