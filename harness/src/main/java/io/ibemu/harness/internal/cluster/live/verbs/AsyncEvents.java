package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.EventSocket;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.verbs.AsyncEvent;

/** The asynchronous events of one object, which go to its context. */
final class AsyncEvents {
    private final EventSocket socket;
    private final long element;
    private int delivered;

    /** @param element the object's address in the program, or the number of a port */
    AsyncEvents(EventSocket socket, long element) {
        this.socket = socket;
        this.element = element;
    }

    void raise(AsyncEvent.Type type) {
        socket.add(new EventSocket.Event() {
            @Override
            public Object subject() {
                return AsyncEvents.this;
            }

            @Override
            public void deliver(Struct into) {
                delivered++;
                into.u64(element).u32(code(type));
            }
        });
    }

    /** Withdraws those that are unread, and returns how many the program must acknowledge. */
    int end() {
        socket.withdraw(this);
        return delivered;
    }

    /** Of {@code enum ibv_event_type}. */
    private static int code(AsyncEvent.Type type) {
        return switch (type) {
            case CQ_ERROR -> 0;
            case QP_FATAL -> 1;
            case QP_REQUEST_ERROR -> 2;
            case QP_ACCESS_ERROR -> 3;
            case COMMUNICATION_ESTABLISHED -> 4;
            case PORT_ACTIVE -> 9;
            case PORT_ERROR -> 10;
            case SRQ_LIMIT_REACHED -> 15;
            case QP_LAST_WQE_REACHED -> 16;
        };
    }
}
