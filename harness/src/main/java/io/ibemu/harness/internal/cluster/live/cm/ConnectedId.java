package io.ibemu.harness.internal.cluster.live.cm;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.harness.internal.cluster.live.verbs.QpField;
import io.ibemu.harness.internal.cluster.live.verbs.QpSettings;
import io.ibemu.harness.internal.cluster.live.verbs.Transition;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.cm.Connection;
import io.ibemu.verbs.cm.ConnectionEvent;
import io.ibemu.verbs.cm.ConnectionParameters;
import io.ibemu.verbs.cm.Listener;
import io.ibemu.verbs.kapi.CmModule;
import io.ibemu.verbs.kapi.cm.CmHandler;
import io.ibemu.verbs.kapi.cm.IbCm;
import io.ibemu.verbs.kapi.cm.IbConnection;
import io.ibemu.verbs.kapi.cm.QpSetup;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An id whose RC QP the cluster's connection managers connect. */
final class ConnectedId extends CmId implements CmHandler {
    private final Map<Listener, Port> listeners = new HashMap<>();

    /** A listener's requests, until their ids are destroyed. Their events come to its handler. */
    private final Map<Connection, ConnectedId> requests = new HashMap<>();

    private @Nullable IbConnection connection;

    ConnectedId(CmChannel channel, int handle, int portSpace) {
        super(channel, handle, portSpace);
    }

    @Override
    void startListening(int portNumber) {
        for (Port port : listeningPorts()) {
            IbCm manager = CmModule.of(book.devices.open(port).device);
            Stream.of(false, true)
                    .filter(this::hasFamily)
                    .forEach(ipv6 -> listeners.put(manager.listen(service(ipv6, portNumber), this), port));
        }
    }

    @Override
    void sendRequest(PathRecord over, SockAddr to, Offer offer) {
        connection = CmModule.of(device())
                .connect(over, service(to.isIpv6(), to.port()), offer.qpNumber(), offer.parameters(), this);
        book.callers.put(connection.localAddress(), this);
    }

    /** With no offer, it ends the exchange that this side began. */
    @Override
    void accept(Offer offer) {
        if (offer.valid()) {
            connection().accept(offer.qpNumber(), offer.parameters());
        } else {
            connection().establish();
        }
    }

    @Override
    void reject(byte[] privateData) {
        connection().reject(privateData);
    }

    @Override
    void disconnect() {
        connection().disconnect();
    }

    @Override
    void writeQpAttributes(int stateCode, Struct into) {
        QueuePair.State to = QpSettings.state(stateCode);
        Optional<QpSetup> setup = Optional.ofNullable(connection).flatMap(IbConnection::setup);
        QueuePair.State from = switch (to) {
            case INIT -> QueuePair.State.RESET;
            case RTR -> QueuePair.State.INIT;
            case RTS -> QueuePair.State.RTR;
            case RESET, ERROR -> throw new Refusal(Refusal.Errno.EINVAL);
        };
        Refusal.unlessValid(to == QueuePair.State.INIT || setup.isPresent());
        into.u32(QpField.mask(QpField.STATE)
                | Transition.of(QueuePair.Type.RC, from, to).orElseThrow().required());
        into.u32(stateCode);
        setup.ifPresentOrElse(
                known -> KernelStructs.qpAttributes(
                        pkeyIndex(), known, ackTimeout.orElse(known.retries().timeout()), into),
                () -> KernelStructs.qpAttributes(pkeyIndex(), 0, into));
    }

    @Override
    void hangUp() {
        listeners.keySet().forEach(Listener::close);
        if (connection != null) {
            book.callers.remove(connection.localAddress(), this);
            connection.close();
        }
    }

    @Override
    public boolean admits(Listener listener) {
        return admitsRequest();
    }

    @Override
    public void handle(ConnectionEvent event) {
        IbConnection about = (IbConnection) event.connection();
        Consumer<Struct> offer = offerOf(about, event.parameters());
        if (event.type() == ConnectionEvent.Type.CONNECT_REQUEST) {
            requested(about, offer);
        } else {
            requests.getOrDefault(about, this)
                    .report(
                            CmEvent.Kind.valueOf(event.type().name()),
                            event.reason().status(),
                            offer);
        }
    }

    @Override
    public void replied(IbConnection accepted, ConnectionParameters parameters) {
        report(CmEvent.Kind.CONNECT_RESPONSE, 0, offerOf(accepted, parameters));
    }

    @Override
    public void closed(Connection ended) {
        requests.remove(ended);
    }

    /** A caller that has gone since it sent the request is about to withdraw it. */
    private void requested(IbConnection request, Consumer<Struct> offer) {
        CmId caller = book.callers.get(request.remoteAddress());
        if (caller == null) {
            request.close();
            return;
        }
        ConnectedId child = answer(
                caller,
                Objects.requireNonNull(listeners.get(request.listener().orElseThrow())),
                request.path().orElseThrow(),
                (channel, number) -> new ConnectedId(channel, number, portSpace),
                offer);
        child.connection = request;
        requests.put(request, child);
    }

    private static int service(boolean ipv6, int portNumber) {
        return IbCm.PROGRAM_SERVICES + (ipv6 ? 1 << Short.SIZE : 0) + portNumber;
    }

    private static Consumer<Struct> offerOf(IbConnection from, ConnectionParameters parameters) {
        int qpNumber = from.setup().map(QpSetup::remoteQp).orElse(0);
        return into -> Offer.write(qpNumber, parameters, into);
    }

    private IbConnection connection() {
        if (connection == null) {
            throw new Refusal(Refusal.Errno.EINVAL);
        }
        return connection;
    }
}
