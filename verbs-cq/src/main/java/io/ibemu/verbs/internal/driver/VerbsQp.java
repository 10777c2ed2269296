package io.ibemu.verbs.internal.driver;

import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.core.kapi.ring.Ring;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.internal.transport.PortTransport;
import io.ibemu.verbs.internal.transport.QpContext;
import io.ibemu.verbs.internal.transport.QpQueues;
import io.ibemu.verbs.internal.transport.RcContext;
import io.ibemu.verbs.kapi.device.IbQp;
import io.ibemu.verbs.kapi.device.QpAttributes;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A queue pair. */
public final class VerbsQp implements IbQp {
    private static final int MIN_MTU_BYTES = 256;
    private static final int LAST_MULTICAST_LID = 0xfffe;
    private static final int MAX_QP_NUMBER = 0xff_ffff;

    private final VerbsPd pd;
    private final VerbsDevice device;
    private final Type type;
    private final VerbsCq sendCq;
    private final VerbsCq receiveCq;
    private final Ring sends;
    private final @Nullable ReceiveQueue ownReceives;
    private final WorkEntry entry = new WorkEntry();
    private final QpContext context;

    /** A copy, so that the requests of a list do not each read a cache line that the device writes. */
    private final int number;

    private final Signal doorbell;
    private volatile boolean closed;

    VerbsQp(VerbsPd pd, Type type, VerbsCq sendCq, int sendDepth, VerbsCq receiveCq, @Nullable ReceiveQueue receives) {
        boolean shared = receives != null && receives.shared;

        this.pd = pd;
        this.type = type;
        this.sendCq = sendCq;
        this.receiveCq = receiveCq;
        device = pd.device;
        sends = device.newWorkRing(sendDepth);
        ownReceives = shared ? null : receives;
        QpQueues queues = new QpQueues(
                pd.number, sends, sendCq.ring(), receives == null ? null : receives.ring, shared, receiveCq.ring());
        PortTransport transport = device.transport();
        context = device.query(() -> {
            pd.users().checkOpen();
            sendCq.users().checkOpen();
            receiveCq.users().checkOpen();
            pd.users().add();
            sendCq.users().add();
            receiveCq.users().add();
            return transport.create(type, queues);
        });
        number = context.number;
        doorbell = device.kernel().signal(transport.loop(), context::doorbell);
    }

    @Override
    public int sendRoom() {
        return sends.room();
    }

    /** False with a shared receive queue, or with none. */
    public boolean hasOwnReceiveQueue() {
        return ownReceives != null;
    }

    @Override
    public int postedReceives() {
        return ownReceives == null ? 0 : ownReceives.posted();
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public State state() {
        return context.state();
    }

    @Override
    public void toInit(int pkey, int qkey) {
        modify(() -> context.toInit(pkey & 0xffff, qkey));
    }

    @Override
    public void toReadyToReceive(PathRecord path, int remoteQp, int receivePsn, Retries retries) {
        if (!(context instanceof RcContext connection)) {
            throw VerbsDevice.invalid("a UD QP has no peer");
        }
        int mtuCapBytes = device.port().mtuCapBytes();
        if (path.mtuBytes() < MIN_MTU_BYTES || path.mtuBytes() > mtuCapBytes) {
            throw VerbsDevice.invalid("the MTU runs from " + MIN_MTU_BYTES + " to the port's " + mtuCapBytes + ", not "
                    + path.mtuBytes());
        }
        checkAddress(path.dlid(), Subnet.FIRST_MULTICAST_LID - 1, path.sl(), remoteQp);
        modify(() -> connection.toReadyToReceive(path, remoteQp, receivePsn, retries));
    }

    @Override
    public void toReadyToReceive() {
        checkDatagram("an RC QP needs its peer to become ready");
        modify(context::toReadyToReceive);
    }

    @Override
    public void toReadyToSend(int sendPsn) {
        modify(() -> context.toReadyToSend(sendPsn));
    }

    @Override
    public void toError() {
        modify(context::toError);
    }

    @Override
    public void reset() {
        modify(context::reset);
    }

    @Override
    public void set(QpAttributes attributes) {
        modify(() -> context.set(attributes));
    }

    @Override
    public void abandon() {
        modify(context::abandon);
    }

    @Override
    public boolean postSend(SendRequest request) {
        checkSending();
        if (!write(request)) {
            return false;
        }
        ringDoorbell();
        return true;
    }

    @Override
    public int postSend(SendRequest[] requests, int count) {
        checkSending();
        if (count < 0 || count > requests.length) {
            throw VerbsDevice.invalid("there are " + requests.length + " requests, not " + count);
        }
        int posted = 0;
        try {
            while (posted < count && write(requests[posted])) {
                posted++;
            }
        } finally {
            if (posted > 0) {
                ringDoorbell();
            }
        }
        return posted;
    }

    private void checkSending() {
        State state = context.state();
        if (state != State.RTS && state != State.ERROR) {
            throw wrongState("send");
        }
    }

    private boolean write(SendRequest request) {
        int bytes = VerbsDevice.checkSegments(request.first, request.second);
        if (type == Type.UD) {
            checkAddress(request.dlid, LAST_MULTICAST_LID, request.sl, request.remoteQp);
        }
        Operation operation = request.operation;
        if (operation != Operation.SEND
                && (type == Type.UD || (operation != Operation.RDMA_WRITE && operation != Operation.RDMA_READ))) {
            throw VerbsDevice.invalid(operation + " cannot be posted to the send queue of a " + type + " QP");
        }
        if (!sends.claim(entry)) {
            return false;
        }
        entry.write(request, type == Type.UD);
        device.trace(Trace.Kind.POST_SEND, number, operation.ordinal(), bytes);
        return true;
    }

    private void ringDoorbell() {
        sends.publish();
        doorbell.raise();
    }

    @Override
    public boolean postReceive(ReceiveRequest request) {
        if (context.state() == State.RESET) {
            throw wrongState("receive");
        }
        if (ownReceives == null) {
            throw VerbsDevice.invalid("QP " + number() + " has no receive queue of its own");
        }
        if (!ownReceives.post(request, context.number)) {
            return false;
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
        device.command(() -> {
            if (!closed) {
                closed = true;
                device.transport().destroy(context);
                pd.users().remove();
                sendCq.users().remove();
                receiveCq.users().remove();
            }
        });
    }

    /** Follows a posted receive. If the device fails the QP just now, either its flush sees the receive, or this is true. */
    static boolean needsFlush(QpContext context) {
        VarHandle.fullFence();
        return context.state() == State.ERROR;
    }

    private void setAttached(int mlid, boolean attached) {
        checkDatagram("only a UD QP can take multicast");
        if (mlid < Subnet.FIRST_MULTICAST_LID || mlid > LAST_MULTICAST_LID) {
            throw VerbsDevice.invalid(mlid + " is not a multicast LID");
        }
        modify(() -> device.transport().setAttached(context, mlid, attached));
    }

    private void modify(Runnable change) {
        if (closed) {
            throw wrongState("change");
        }
        device.command(change);
    }

    private void checkDatagram(String otherwise) {
        if (type != Type.UD) {
            throw VerbsDevice.invalid(otherwise);
        }
    }

    private static void checkAddress(int dlid, int highestLid, int sl, int remoteQp) {
        if (dlid < 1 || dlid > highestLid || sl < 0 || sl >= PortQos.SLS || remoteQp < 0 || remoteQp > MAX_QP_NUMBER) {
            throw VerbsDevice.invalid("LID " + dlid + ", SL " + sl + " and QP " + remoteQp + " are not an address");
        }
    }

    private VerbsException wrongState(String action) {
        return VerbsDevice.invalid(
                "QP " + number() + " is " + (closed ? "closed" : "in " + state()) + ", and cannot " + action);
    }
}
