package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.verbs.AsyncEvent;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.kapi.device.IbQp;
import org.jspecify.annotations.Nullable;

/** An {@code ibv_qp}. */
final class UserQp extends Member implements Receiver {
    /** What a QP is made with. */
    record Parts(
            UserPd pd,
            UserCq sendCq,
            UserCq receiveCq,
            @Nullable UserSrq srq) {}

    /** Where the library keeps the QP, and its counts of the slots that are taken. */
    record Addresses(long qp, long sendSlots, long receiveSlots) {}

    /** The bits of a QP number that reach the wire. */
    static final int NUMBER_MASK = 0xff_ffff;

    final IbQp qp;
    final QueuePair.Type type;

    private final Parts parts;
    private final Addresses addresses;
    private final int sendDepth;
    private final QpSettings settings;
    private final AsyncEvents events;

    /** The slots that the library will get back with a completion that is yet to be published. */
    private int heldSendSlots;

    UserQp(QueuePair.Type type, Parts parts, QueuePair.Capabilities wanted, Addresses addresses) {
        super(parts.pd.context);
        Refusal.unlessValid(parts.sendCq.context == context && parts.receiveCq.context == context);
        this.type = type;
        this.parts = parts;
        this.addresses = addresses;
        sendDepth = wanted.sendDepth();
        qp = parts.pd.pd.createQueuePair(
                type, parts.sendCq.cq, parts.receiveCq.cq, wanted, parts.srq == null ? null : parts.srq.srq);
        settings = new QpSettings(qp, type);
        events = context.eventsOf(qp, addresses.qp);
        context.port.qps.put(qp.number(), this);
    }

    /** A post that another thread's reset has overtaken is dropped with the rest. */
    boolean post(SendRequest request) {
        if (qp.state().compareTo(QueuePair.State.RTS) < 0) {
            return true;
        }
        heldSendSlots++;
        return qp.postSend(request);
    }

    @Override
    public boolean post(ReceiveRequest request) {
        return qp.state() == QueuePair.State.RESET || qp.postReceive(request);
    }

    /** Returns the slots that a completion has just freed. */
    int release(Completion polled) {
        if (polled.operation.isReceive()) {
            return parts.srq == null ? 1 : parts.srq.release();
        }
        int freed = heldSendSlots - (sendDepth - qp.sendRoom());
        heldSendSlots -= freed;
        return freed;
    }

    long slotCounter(Completion polled) {
        return polled.operation.isReceive() ? addresses.receiveSlots : addresses.sendSlots;
    }

    /** Its CQ had no room. */
    void loseCompletion() {
        if (qp.state() != QueuePair.State.ERROR) {
            qp.toError();
            events.raise(AsyncEvent.Type.QP_FATAL);
        }
    }

    void modify(QpAttr attr, int mask, Struct farewell) {
        if (settings.modify(attr, mask) == QueuePair.State.RESET) {
            farewell.u32(0).u32(0).u32(forgetWork());
        }
    }

    void query(Struct into) {
        settings.query(into);
    }

    @Override
    public void destroy(Struct farewell) {
        qp.close();
        context.port.qps.remove(qp.number());
        context.port.forget(qp);
        farewell.u32(events.end()).u32(0).u32(forgetWork());
    }

    /** Drops its unread completions, and returns the slots of its SRQ that are free for it. */
    private int forgetWork() {
        heldSendSlots = 0;
        int receives = parts.receiveCq.purge(qp.number());
        parts.sendCq.purge(qp.number());
        return parts.srq == null ? 0 : receives + parts.srq.release();
    }
}
