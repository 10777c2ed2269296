package io.ibemu.verbs.internal.driver;

import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.verbs.Access;
import io.ibemu.verbs.AsyncEvent;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.internal.memory.Region;
import io.ibemu.verbs.internal.queue.CompletionRing;
import io.ibemu.verbs.internal.queue.SlotLedger;
import io.ibemu.verbs.internal.queue.WorkQueue;
import io.ibemu.verbs.internal.transport.ConnectedContext;
import io.ibemu.verbs.internal.transport.QpContext;
import io.ibemu.verbs.internal.transport.QpQueues;
import io.ibemu.verbs.internal.transport.UdContext;
import io.ibemu.verbs.kapi.device.DatagramOffloads;
import io.ibemu.verbs.kapi.device.IbQp;
import io.ibemu.verbs.kapi.device.QpAttributes;
import io.ibemu.verbs.kapi.device.RequestFormat;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A queue pair. */
public final class VerbsQp implements IbQp, SlotLedger.Owner, QpQueues.Events {
    private final VerbsPd pd;
    private final VerbsDevice device;
    private final Type type;
    private final VerbsCq sendCq;
    private final VerbsCq receiveCq;
    private final PostingSide sends;
    private final @Nullable PostingSide ownReceives;
    private final @Nullable VerbsSrq shared;
    private final QpContext context;

    /** A copy, so that the requests of a list do not each read a cache line that the device writes. */
    private final int number;

    private final Signal doorbell;
    private volatile boolean closed;
    private boolean hasRaisedEvents;

    /** It is made in a firmware command. */
    VerbsQp(VerbsPd pd, Type type, VerbsCq sendCq, VerbsCq receiveCq, Capabilities wanted, @Nullable VerbsSrq shared) {
        this.pd = pd;
        this.type = Objects.requireNonNull(type);
        this.sendCq = sendCq;
        this.receiveCq = receiveCq;
        this.shared = shared;
        device = pd.device;
        sends = newSide(wanted.sendDepth(), wanted.maxSendSegments(), wanted.maxInlineBytes());
        ownReceives = shared != null || wanted.receiveDepth() == 0
                ? null
                : newSide(wanted.receiveDepth(), wanted.maxReceiveSegments(), 0);
        forEachParent(Users::checkOpen);
        forEachParent(Users::add);
        PostingSide receives = shared != null ? shared.receives : ownReceives;
        context = device.transport()
                .create(
                        type,
                        new QpQueues(
                                pd.number,
                                sends.queue,
                                sendCq.ring(),
                                receives == null ? null : receives.queue,
                                shared == null ? null : shared.lowWater,
                                receiveCq.ring(),
                                this));
        number = context.number;
        sends.showAs("qp", number, "send queue");
        if (ownReceives != null) {
            ownReceives.showAs("qp", number, "receive queue");
        }
        doorbell = device.kernel().signal(device.transport().loop(), context::doorbell);
        forEachCq(ring -> ring.slots.add(this));
    }

    @Override
    public VerbsDevice device() {
        return device;
    }

    @Override
    public WorkQueue sendQueue() {
        return sends.queue;
    }

    @Override
    public WorkQueue receiveQueue() {
        return shared != null ? shared.receives.queue : Objects.requireNonNull(ownReceives).queue;
    }

    @Override
    public void raise(AsyncEvent.Type event) {
        hasRaisedEvents = true;
        device.events.add(new AsyncEvent(event, this, null, null));
    }

    @Override
    public int sendRoom() {
        return sends.queue.room();
    }

    /** False with a shared receive queue, or with none. */
    public boolean hasOwnReceiveQueue() {
        return ownReceives != null;
    }

    @Override
    public int postedReceives() {
        return ownReceives == null ? 0 : ownReceives.queue.size();
    }

    @Override
    public void showReceivesOn(@Nullable Track track) {
        Objects.requireNonNull(ownReceives).queue.showOn(track);
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public State state() {
        device.callers.looks();
        return context.state();
    }

    @Override
    public Attributes query() {
        device.callers.looks();
        WorkQueue.Shape sending = sends.queue.shape;
        Capabilities capabilities = new Capabilities(
                sending.depth(),
                ownReceives == null ? 0 : ownReceives.queue.shape.depth(),
                sending.maxSegments(),
                ownReceives == null ? 0 : ownReceives.queue.shape.maxSegments(),
                sending.maxInlineBytes());
        return device.query(() -> {
            checkOpen("be queried");
            return context.attributes(type, capabilities);
        });
    }

    @Override
    public void toInit(int pkey, int qkey) {
        int own = device.ownPkey(pkey);
        modify(() -> context.toInit(own, qkey));
    }

    @Override
    public void allow(Access... remote) {
        modify(() -> context.allow(Region.flagsOf(remote)));
    }

    @Override
    public void limitReads(int asRequester, int asResponder) {
        checkType(Type.RC, "only an RC QP has reads");
        Checks.range("reads in flight", asRequester, 0, device.limits().maxReadsInFlight());
        Checks.range("a peer's reads in flight", asResponder, 0, device.limits().maxReadsInFlight());
        modify(() -> {
            if (context.state() == State.RTS) {
                throw wrongState("change its limits");
            }
            context.limitReads(asRequester, asResponder);
        });
    }

    @Override
    public void toReadyToReceive(PathRecord path, int remoteQp, int receivePsn, Retries retries) {
        ConnectedContext connection = checkPeer(path, remoteQp, retries);
        modify(() -> connection.toReadyToReceive(path, remoteQp, receivePsn, retries));
    }

    @Override
    public void toReadyToReceive() {
        checkType(Type.UD, "a connected QP needs its peer to become ready");
        modify(context::toReadyToReceive);
    }

    @Override
    public void toReadyToSend(int sendPsn) {
        modify(() -> context.toReadyToSend(sendPsn));
    }

    /** The path is checked first, so that a bad one leaves the QP in RESET. */
    @Override
    public void connect(PathRecord path, int remoteQp, Retries retries) {
        checkPeer(path, remoteQp, retries);
        IbQp.super.connect(path, remoteQp, retries);
    }

    @Override
    public void toError() {
        modify(context::toError);
    }

    @Override
    public void reset() {
        modify(this::empty);
    }

    @Override
    public void set(QpAttributes attributes) {
        modify(() -> context.set(attributes));
    }

    @Override
    public void setKeys(int pkey, int qkey) {
        int own = device.ownPkey(pkey);
        modify(() -> context.setKeys(own, qkey));
    }

    @Override
    public void set(Retries retries) {
        checkType(Type.RC, "only an RC QP has retries");
        modify(() -> ((ConnectedContext) context).set(retries));
    }

    @Override
    public void offload(DatagramOffloads offloads) {
        checkType(Type.UD, "only a UD QP has offloads");
        modify(() -> ((UdContext) context).offload(offloads));
    }

    @Override
    public void set(RequestFormat format) {
        modify(() -> context.set(format));
    }

    @Override
    public void abandon() {
        modify(() -> {
            empty();
            context.abandon();
        });
    }

    @Override
    public boolean postSend(SendRequest request) {
        device.callers.checkRunning();
        sends.guard.enter();
        try {
            checkSending();
            if (!sends.write(request, type, number)) {
                return false;
            }
            sends.queue.publish();
        } finally {
            sends.guard.exit();
        }
        doorbell.raise();
        return true;
    }

    @Override
    public int postSend(SendRequest[] requests, int count) {
        device.callers.checkRunning();
        if (count < 0 || count > requests.length) {
            throw Checks.invalid("there are " + requests.length + " requests, not " + count);
        }
        int posted = 0;
        sends.guard.enter();
        try {
            checkSending();
            while (posted < count && sends.write(requests[posted], type, number)) {
                posted++;
            }
        } finally {
            sends.queue.publish();
            sends.guard.exit();
            if (posted > 0) {
                doorbell.raise();
            }
        }
        return posted;
    }

    @Override
    public boolean postReceive(ReceiveRequest request) {
        device.callers.checkRunning();
        if (ownReceives == null) {
            throw Checks.invalid("QP " + number + " has no receive queue of its own");
        }
        ownReceives.guard.enter();
        try {
            if (context.state() == State.RESET) {
                throw wrongState("receive");
            }
            if (!ownReceives.post(request, number)) {
                return false;
            }
        } finally {
            ownReceives.guard.exit();
        }
        if (needsFlush(context)) {
            doorbell.raise();
        }
        return true;
    }

    @Override
    public void attachMulticast(int mlid) {
        setAttached(mlid, true);
    }

    @Override
    public void detachMulticast(int mlid) {
        setAttached(mlid, false);
    }

    @Override
    public void close() {
        device.free(() -> {
            if (device.transport().isAttached(context)) {
                throw new VerbsException(
                        VerbsException.Errno.EBUSY, "QP " + number + " is in a multicast group; detach it first");
            }
            if (!closed) {
                withoutPosting(this::destroy);
            }
        });
    }

    /** Follows a posted receive. If the device fails the QP just now, either its flush sees the receive, or this is true. */
    static boolean needsFlush(QpContext context) {
        VarHandle.fullFence();
        return context.state() == State.ERROR;
    }

    private PostingSide newSide(int depth, int maxSegments, int maxInlineBytes) {
        Checks.range("a queue's depth", depth, 0, device.limits().maxQueueDepth());
        return new PostingSide(device, device.shape(depth, maxSegments, maxInlineBytes));
    }

    /** Its unread completions go too, as Linux's mlx drivers have it. */
    private void empty() {
        context.reset();
        boolean mayHaveUnread =
                shared != null || !sends.queue.isIdle() || (ownReceives != null && !ownReceives.queue.isIdle());
        if (mayHaveUnread) {
            forEachCq(ring -> ring.purge(number));
        }
    }

    private void destroy() {
        closed = true;
        empty();
        device.transport().destroy(context);
        forEachCq(ring -> ring.slots.remove(this));
        forEachParent(Users::remove);
        if (hasRaisedEvents) {
            device.events.removeIf(event -> event.qp() == this);
        }
    }

    private void forEachParent(Consumer<Users> action) {
        action.accept(pd.users());
        action.accept(sendCq.users());
        action.accept(receiveCq.users());
        if (shared != null) {
            action.accept(shared.users);
        }
    }

    private void forEachCq(Consumer<CompletionRing> action) {
        sendCq.withoutPolling(action);
        if (receiveCq != sendCq) {
            receiveCq.withoutPolling(action);
        }
    }

    private void setAttached(int mlid, boolean attached) {
        checkType(Type.UD, "only a UD QP can take multicast");
        Checks.multicastLid(mlid);
        modify(() -> {
            if (!device.transport().setAttached(context, mlid, attached) && !attached) {
                throw Checks.invalid("QP " + number + " is not attached to " + mlid);
            }
        });
    }

    private void modify(Runnable change) {
        device.command(() -> {
            checkOpen("change");
            withoutPosting(change);
        });
    }

    /** So a post falls wholly before a change of state, or wholly after it. */
    private void withoutPosting(Runnable change) {
        sends.guard.hold(
                ownReceives == null
                        ? change
                        : () -> Objects.requireNonNull(ownReceives).guard.hold(change));
    }

    /** Returns the connection that may have such a peer. */
    private ConnectedContext checkPeer(PathRecord path, int remoteQp, Retries retries) {
        if (!(context instanceof ConnectedContext connection)) {
            throw Checks.invalid("a UD QP has no peer");
        }
        Checks.path(path, remoteQp, retries, device.port().mtuCapBytes());
        return connection;
    }

    private void checkSending() {
        State state = context.state();
        if (state != State.RTS && state != State.ERROR) {
            throw wrongState("send");
        }
    }

    private void checkOpen(String action) {
        if (closed) {
            throw wrongState(action);
        }
    }

    private void checkType(Type wanted, String otherwise) {
        if (type != wanted) {
            throw Checks.invalid(otherwise);
        }
    }

    private VerbsException wrongState(String action) {
        return Checks.invalid(
                "QP " + number + " is " + (closed ? "closed" : "in " + context.state()) + ", and cannot " + action);
    }
}
