package io.ibemu.core.kapi.subnet;

import io.ibemu.core.kapi.event.EventLoop;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * How hosts find each other's services and agree on RC connections. Like the administrator's queries, its messages take
 * time but no bandwidth, are never lost, and keep their order. It belongs to the host loop.
 */
public final class ConnectionManager {
    private record Address(int lid, Class<?> service) {}

    private final EventLoop loop;
    private final long transitPs;
    private final Map<Address, Object> listeners = new HashMap<>();

    ConnectionManager(EventLoop loop, long transitPs) {
        this.loop = loop;
        this.transitPs = transitPs;
    }

    /** Offers a service at a LID, or returns false if it is on offer there already. */
    public <T> boolean listen(int lid, Class<T> service, T listener) {
        return listeners.putIfAbsent(new Address(lid, service), listener) == null;
    }

    public void stopListening(int lid, Class<?> service) {
        listeners.remove(new Address(lid, service));
    }

    /** Sends a message to a service. On arrival it is given whoever listens then, if anyone does. */
    public <T> void send(int lid, Class<T> service, Consumer<Optional<T>> message) {
        loop.after(
                transitPs,
                () -> message.accept(Optional.ofNullable(listeners.get(new Address(lid, service)))
                        .map(service::cast)));
    }

    /** Sends the answer to a message. */
    public void reply(Runnable answer) {
        loop.after(transitPs, answer);
    }
}
