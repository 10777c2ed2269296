package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.AsyncEvent;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.internal.memory.Region;
import io.ibemu.verbs.kapi.device.QpAttributes;
import io.ibemu.verbs.kapi.device.RequestFormat;
import io.ibemu.verbs.kapi.provider.PacketSource;
import org.jspecify.annotations.Nullable;

/** What the device keeps for a QP of any type: its state and its attributes. */
public abstract sealed class QpContext extends QpWork permits ConnectedContext, UdContext {
    private volatile QueuePair.State state = QueuePair.State.RESET;
    int pkey;
    int qkey;
    int remoteAccess = Region.ALL_ACCESS;
    byte maxReads = QpAttributes.MAX_READS;
    byte maxIncomingReads = QpAttributes.MAX_READS;
    boolean global;
    /** Null unless it has a static rate, or its port has congestion control. */
    private @Nullable Pacer pacer;

    /** Whether its program has left with packets on their way to it. */
    boolean abandoned;

    @SuppressWarnings("this-escape")
    QpContext(PortTransport transport, int number, QpQueues queues) {
        super(transport, number, queues);
        pacer = transport.throttles == null ? null : newPacer();
    }

    /** The one field that the driver reads. */
    public final QueuePair.State state() {
        return state;
    }

    public final void set(QpAttributes attributes) {
        maxReads = (byte) attributes.maxReads();
        global = attributes.global();
        if (pacer != null || attributes.staticRateGbps() != 0) {
            pacer = pacer != null ? pacer : newPacer();
            pacer.setStaticRate(attributes.staticRateGbps());
        }
    }

    public final void set(RequestFormat format) {
        sender().format = format;
    }

    public final void allow(int access) {
        remoteAccess = access;
    }

    /** A requester that asks for none still gets one, as from Linux's mlx drivers. */
    public final void limitReads(int asRequester, int asResponder) {
        maxReads = (byte) Math.max(1, asRequester);
        maxIncomingReads = (byte) asResponder;
    }

    public final QueuePair.Attributes attributes(QueuePair.Type type, QueuePair.Capabilities capabilities) {
        ConnectedContext connection = this instanceof ConnectedContext connected ? connected : null;
        return new QueuePair.Attributes(
                type,
                state,
                capabilities,
                pkey,
                qkey,
                Region.accessOf(remoteAccess),
                connection == null ? null : connection.peer(),
                sendPsn(),
                connection == null ? 0 : connection.receivePsn(),
                connection == null ? QueuePair.Retries.DEFAULT : connection.retries,
                maxReads,
                maxIncomingReads);
    }

    /** Follows a {@link #reset}. */
    public final void abandon() {
        abandoned = true;
    }

    public final void toInit(int partitionKey, int queueKey) {
        advance(QueuePair.State.RESET, QueuePair.State.INIT);
        setKeys(partitionKey, queueKey);
    }

    public final void setKeys(int partitionKey, int queueKey) {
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

    @Override
    public final void toError() {
        boolean isNews = state != QueuePair.State.ERROR;
        state = QueuePair.State.ERROR;
        halt();
        flush();
        if (isNews && sharesReceives()) {
            raise(AsyncEvent.Type.QP_LAST_WQE_REACHED);
        }
    }

    public final void reset() {
        state = QueuePair.State.RESET;
        halt();
        dropWork();
    }

    /** The driver has posted work. */
    public final void doorbell() {
        if (state == QueuePair.State.RTS) {
            transport.provider.schedule(sender());
        } else if (state == QueuePair.State.ERROR) {
            flush();
        }
    }

    abstract PacketSource sender();

    /** Offers the provider whatever waited for its pacer. */
    void resume() {
        transport.provider.schedule(sender());
    }

    abstract void startSending(int psn);

    abstract int sendPsn();

    /** Stops timers and forgets work in progress. */
    void halt() {}

    /** Whether a packet is meant for a QP like this one, in its present state. */
    abstract boolean accepts(Packet packet);

    abstract void receive(Packet packet);

    /** The oldest unreliable message that was cut has left the port. */
    void unreliableSent() {}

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

    final boolean isPaced() {
        return pacer != null;
    }

    /** Whether its pacer holds the next packet back. */
    final boolean isResting() {
        return pacer != null && pacer.isResting();
    }

    /** A packet has been cut. Only ACKs, which wait in no queue, are not reported here. */
    final void launched(Packet packet) {
        if (pacer != null) {
            pacer.restAfter(packet, this instanceof ConnectedContext);
        }
    }

    /** A CNP has come. A connection heeds only its peer's. */
    final void slowDown(Packet cnp) {
        ConnectedContext connection = this instanceof ConnectedContext connected ? connected : null;
        if (pacer != null && (connection == null || connection.isFromPeer(cnp))) {
            pacer.slowDown(connection == null ? cnp.sl : connection.sl, connection != null);
        }
    }

    private Pacer newPacer() {
        return new Pacer(transport.loop(), transport.throttles, this::resume);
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
