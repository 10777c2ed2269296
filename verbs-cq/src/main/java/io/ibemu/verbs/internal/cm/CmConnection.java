package io.ibemu.verbs.internal.cm;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.cm.ConnectionEvent;
import io.ibemu.verbs.cm.ConnectionEvent.Reason;
import io.ibemu.verbs.cm.ConnectionParameters;
import io.ibemu.verbs.cm.Listener;
import io.ibemu.verbs.internal.cm.Message.Kind;
import io.ibemu.verbs.kapi.cm.CmHandler;
import io.ibemu.verbs.kapi.cm.IbCm;
import io.ibemu.verbs.kapi.cm.IbConnection;
import io.ibemu.verbs.kapi.cm.QpSetup;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One end of a connection, with the states of Linux's cm.c. A peer may answer, and a handler may call back, before a send
 * returns, so each step sets its state first.
 */
final class CmConnection implements IbConnection {
    private enum State {
        RESOLVING("has no path yet"),
        REQUEST_SENT("waits for its peer's answer"),
        REQUEST_RECEIVED("waits for an answer"),
        REPLY_SENT("is accepted"),
        REPLY_RECEIVED("waits for its QP"),
        ESTABLISHED("is established"),
        DISCONNECT_SENT("is being disconnected"),
        DISCONNECT_RECEIVED("is disconnected"),
        ENDED("has ended"),
        CLOSED("is closed");

        final String words;

        State(String words) {
            this.words = words;
        }
    }

    private final CmAgent agent;
    private final CmHandler handler;
    private final @Nullable Listener listener;
    private final int peerLid;
    private final int service;
    private final Repeater repeater;
    private final Terms terms;
    private State state = State.RESOLVING;
    private int callerPort;
    private @Nullable Message request;

    /** The peer's request or reply. */
    private @Nullable Message answer;

    /** Null also if its owner sets it up. */
    private @Nullable ManagedQp qp;

    private @Nullable Call call;
    private volatile @Nullable PathRecord path;

    private CmConnection(CmAgent agent, CmHandler handler, @Nullable Listener listener, int peerLid, int service) {
        this.agent = agent;
        this.handler = handler;
        this.listener = listener;
        this.peerLid = peerLid;
        this.service = service;
        terms = new Terms(agent);
        repeater = new Repeater(agent.device.machine().loop(), this::unanswered);
    }

    static CmConnection calling(CmAgent agent, int dlid, int service, CmHandler handler) {
        return new CmConnection(agent, handler, null, dlid, service);
    }

    /** Makes the end that a new request comes to, and reports it. */
    static void answer(CmListener listener, Call call, Message request) {
        CmConnection end = new CmConnection(listener.agent, listener.handler, listener, call.path.slid(), call.service);
        end.state = State.REQUEST_RECEIVED;
        end.callerPort = call.callerPort;
        end.answer = request;
        end.call = call;
        end.path = listener.agent.reverse(call.path);
        call.join(end);
        end.report(ConnectionEvent.Type.CONNECT_REQUEST, request);
    }

    /** Checks what a caller gives, and takes its QP and a port. */
    void prepare(QueuePair given, ConnectionParameters parameters, int pkey) {
        qp = new ManagedQp(given, agent.device);
        request = terms.offer(Kind.REQUEST, given.number(), parameters);
        qp.toInit(pkey);
        callerPort = agent.ports.takeForCaller();
    }

    /** The same for a QP that its owner sets up. */
    void prepare(int qpNumber, ConnectionParameters parameters) {
        request = terms.offer(Kind.REQUEST, qpNumber, parameters);
        callerPort = agent.ports.takeForCaller();
    }

    void resolved(Optional<PathRecord> found) {
        if (state == State.RESOLVING) {
            found.ifPresentOrElse(
                    known -> request(known, null), () -> end(ConnectionEvent.Type.ROUTE_ERROR, Reason.INVALID));
        }
    }

    /** @param beforehand the peer's port, if the exchange is to take no time */
    void request(PathRecord found, @Nullable Port beforehand) {
        int mtuBytes = Math.min(found.mtuBytes(), IbCm.LARGEST_QP_MTU_BYTES);
        PathRecord used = new PathRecord(
                found.slid(), found.dlid(), mtuBytes, found.rateGbps(), found.sl(), found.pkey(), found.packetLife());
        Call placed = new Call(this, agent.device, used, callerPort, service);
        path = used;
        call = placed;
        repeater.allowFor(used);
        placed.beforehand = beforehand;
        ask(State.REQUEST_SENT, Objects.requireNonNull(request));
        placed.beforehand = null;
    }

    @Override
    public InetSocketAddress localAddress() {
        return Addresses.of(agent.device.lid(), isCaller() ? callerPort : service);
    }

    @Override
    public InetSocketAddress remoteAddress() {
        return Addresses.of(peerLid, isCaller() ? service : callerPort);
    }

    @Override
    public Optional<Listener> listener() {
        return Optional.ofNullable(listener);
    }

    @Override
    public Optional<PathRecord> path() {
        return Optional.ofNullable(path);
    }

    @Override
    public void accept(QueuePair given, ConnectionParameters parameters) {
        agent.command(() -> {
            allowIf(state == State.REQUEST_RECEIVED, "accepted");
            ManagedQp taken = new ManagedQp(given, agent.device);
            Message reply = terms.offer(Kind.REPLY, given.number(), parameters);
            taken.toInit(Objects.requireNonNull(path).pkey());
            taken.toReadyToSend(setup().orElseThrow());
            qp = taken;
            ask(State.REPLY_SENT, reply);
        });
    }

    @Override
    public void accept(int qpNumber, ConnectionParameters parameters) {
        allowIf(state == State.REQUEST_RECEIVED, "accepted");
        ask(State.REPLY_SENT, terms.offer(Kind.REPLY, qpNumber, parameters));
    }

    @Override
    public Optional<QpSetup> setup() {
        return Optional.ofNullable(answer).map(peer -> terms.setup(Objects.requireNonNull(path), peer));
    }

    @Override
    public void establish() {
        allowIf(state == State.REPLY_RECEIVED, "established");
        enter(State.ESTABLISHED);
        send(Message.of(Kind.READY));
    }

    @Override
    public void reject(byte[] privateData) {
        agent.command(() -> {
            allowIf(state == State.REQUEST_RECEIVED || state == State.REPLY_RECEIVED, "rejected");
            leave(State.ENDED, Message.rejection(Reason.REFUSED, privateData));
        });
    }

    @Override
    public void disconnect() {
        agent.command(() -> {
            allowIf(call != null && state != State.CLOSED, "disconnected");
            failQp();
            if (state == State.ESTABLISHED) {
                ask(State.DISCONNECT_SENT, Message.of(Kind.DISCONNECT_REQUEST));
            } else if (state == State.DISCONNECT_RECEIVED) {
                leave(State.ENDED, Message.of(Kind.DISCONNECT_REPLY));
            }
        });
    }

    @Override
    public void close() {
        agent.release(() -> {
            if (state != State.CLOSED) {
                leave(State.CLOSED, farewell());
                if (isCaller()) {
                    agent.ports.giveBack(callerPort);
                }
                handler.closed(this);
            }
        });
    }

    @Override
    public String toString() {
        return "the connection from " + localAddress() + " to " + remoteAddress();
    }

    /** A message that does not fit the state is a repeat, or has crossed another. */
    void receive(Message message) {
        switch (message.kind()) {
            case REQUEST -> {
                if (state == State.REQUEST_RECEIVED) {
                    send(Message.of(Kind.RECEIPT));
                }
            }
            case RECEIPT -> {
                if (state == State.REQUEST_SENT) {
                    repeater.bePatient();
                }
            }
            case REPLY -> replied(message);
            case READY -> {
                if (state == State.REPLY_SENT) {
                    enter(State.ESTABLISHED);
                    report(ConnectionEvent.Type.ESTABLISHED, message);
                }
            }
            case REJECTION -> {
                if (state != State.DISCONNECT_RECEIVED) {
                    failQp();
                    leave(State.ENDED, null);
                    report(ConnectionEvent.Type.REJECTED, message);
                }
            }
            case DISCONNECT_REQUEST -> {
                if (state == State.REPLY_SENT || state == State.ESTABLISHED || state == State.DISCONNECT_SENT) {
                    enter(State.DISCONNECT_RECEIVED);
                    report(ConnectionEvent.Type.DISCONNECTED, message);
                }
            }
            case DISCONNECT_REPLY -> {
                if (state == State.DISCONNECT_SENT) {
                    end(ConnectionEvent.Type.DISCONNECTED, Reason.NONE);
                }
            }
        }
    }

    private void replied(Message reply) {
        if (state == State.ESTABLISHED) {
            send(Message.of(Kind.READY));
        }
        if (state != State.REQUEST_SENT) {
            return;
        }
        answer = reply;
        enter(State.REPLY_RECEIVED);
        if (qp == null) {
            handler.replied(this, reply.parameters());
            return;
        }
        try {
            qp.toReadyToSend(setup().orElseThrow());
        } catch (VerbsException unfit) {
            failQp();
            send(Message.rejection(Reason.REFUSED));
            end(ConnectionEvent.Type.CONNECT_ERROR, Reason.INVALID);
            return;
        }
        establish();
        report(ConnectionEvent.Type.ESTABLISHED, reply);
    }

    private void unanswered() {
        end(
                state == State.DISCONNECT_SENT ? ConnectionEvent.Type.DISCONNECTED : ConnectionEvent.Type.UNREACHABLE,
                Reason.TIMED_OUT);
    }

    /** What the peer is told of a close. */
    private @Nullable Message farewell() {
        return switch (state) {
            case REQUEST_SENT -> Message.rejection(Reason.WITHDRAWN);
            case REQUEST_RECEIVED, REPLY_SENT, REPLY_RECEIVED -> Message.rejection(Reason.REFUSED);
            case ESTABLISHED -> Message.of(Kind.DISCONNECT_REQUEST);
            case DISCONNECT_RECEIVED -> Message.of(Kind.DISCONNECT_REPLY);
            case RESOLVING, DISCONNECT_SENT, ENDED, CLOSED -> null;
        };
    }

    /** Sends a message that needs an answer. */
    private void ask(State waiting, Message message) {
        enter(waiting);
        send(message);
        if (state == waiting) {
            repeater.start(() -> send(message));
        }
    }

    private void send(Message message) {
        Objects.requireNonNull(call).send(agent.device.port(), !isCaller(), message);
    }

    private void enter(State next) {
        state = next;
        repeater.stop();
    }

    private void leave(State last, @Nullable Message lastWord) {
        enter(last);
        if (call != null) {
            call.leave(this);
        }
        if (lastWord != null) {
            send(lastWord);
        }
    }

    private void end(ConnectionEvent.Type type, Reason reason) {
        leave(State.ENDED, null);
        handler.handle(new ConnectionEvent(type, this, reason, ConnectionParameters.DEFAULT));
    }

    private void report(ConnectionEvent.Type type, Message cause) {
        handler.handle(new ConnectionEvent(type, this, cause.reason(), cause.parameters()));
    }

    private void failQp() {
        if (qp != null) {
            qp.toError();
        }
    }

    private boolean isCaller() {
        return listener == null;
    }

    private void allowIf(boolean allowed, String action) {
        if (!allowed) {
            throw new VerbsException(
                    VerbsException.Errno.EINVAL, this + " " + state.words + ", and cannot be " + action);
        }
    }
}
