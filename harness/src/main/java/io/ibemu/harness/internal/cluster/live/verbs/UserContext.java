package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.EventSocket;
import io.ibemu.harness.internal.cluster.live.link.Handles;
import io.ibemu.harness.internal.cluster.live.link.Resource;
import io.ibemu.harness.internal.cluster.live.link.Struct;

/** An {@code ibv_context}. Closing it destroys all that was made in it. */
final class UserContext implements Resource {
    final OpenPort port;
    final AsyncEvents portEvents;

    private final Handles handles;
    private final EventSocket socket;

    UserContext(OpenPort port, Handles handles, EventSocket socket) {
        this.port = port;
        this.handles = handles;
        this.socket = socket;
        portEvents = new AsyncEvents(socket, OpenPort.NUMBER);
        port.contexts.add(this);
    }

    /** Starts to take the events of a QP, a CQ or an SRQ, which the program knows by an address. */
    AsyncEvents eventsOf(Object source, long address) {
        AsyncEvents events = new AsyncEvents(socket, address);
        port.listen(source, events);
        return events;
    }

    @Override
    public void destroy(Struct farewell) {
        handles.discardIf(resource -> resource.belongsTo(this));
        port.contexts.remove(this);
    }
}
