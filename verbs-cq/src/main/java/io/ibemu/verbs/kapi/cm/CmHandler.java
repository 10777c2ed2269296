package io.ibemu.verbs.kapi.cm;

import io.ibemu.verbs.cm.Connection;
import io.ibemu.verbs.cm.ConnectionEvent;
import io.ibemu.verbs.cm.ConnectionParameters;
import io.ibemu.verbs.cm.Listener;

/** Hears of a listener's or a connection's events, on the host loop. It may call or close any of them. */
@FunctionalInterface
public interface CmHandler {
    void handle(ConnectionEvent event);

    /** The peer has accepted a connection whose QP its owner sets up. No ESTABLISHED follows at this end. */
    default void replied(IbConnection connection, ConnectionParameters parameters) {}

    /** Whether a listener takes another request now. If not, the request is dropped, and its sender will repeat it. */
    default boolean admits(Listener listener) {
        return true;
    }

    default void closed(Listener listener) {}

    default void closed(Connection connection) {}
}
