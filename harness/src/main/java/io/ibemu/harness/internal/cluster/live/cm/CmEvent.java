package io.ibemu.harness.internal.cluster.live.cm;

import io.ibemu.harness.internal.cluster.live.link.EventSocket;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import java.util.function.Consumer;

/**
 * A {@code rdma_ucm_event_resp}.
 *
 * @param subject the id that must acknowledge it, which for a request is the listener
 * @param id the id that it is about
 * @param parameters writes those of a connection or of a datagram service
 */
record CmEvent(CmId subject, CmId id, Kind kind, int status, Consumer<Struct> parameters) implements EventSocket.Event {
    /** In the order of {@code enum rdma_cm_event_type}. */
    enum Kind {
        ADDR_RESOLVED,
        ADDR_ERROR,
        ROUTE_RESOLVED,
        ROUTE_ERROR,
        CONNECT_REQUEST,
        CONNECT_RESPONSE,
        CONNECT_ERROR,
        UNREACHABLE,
        REJECTED,
        ESTABLISHED,
        DISCONNECTED
    }

    static final Consumer<Struct> NO_PARAMETERS = into -> {};

    @Override
    public void deliver(Struct into) {
        subject.delivered(this);
        parameters.accept(
                into.u64(subject.uid).u32(id.handle).u32(kind.ordinal()).u32(status));
    }
}
