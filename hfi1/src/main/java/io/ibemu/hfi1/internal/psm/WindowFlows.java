package io.ibemu.hfi1.internal.psm;

import java.util.ArrayDeque;
import java.util.Objects;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The flows of the windows that a rail is sending, or of those that it is receiving. An idle peer has none. */
final class WindowFlows {
    private final Long2ObjectHashMap<Flow> open = new Long2ObjectHashMap<>();
    private final ArrayDeque<Flow> spare = new ArrayDeque<>(0);

    /** A spare flow will do once the driver has ended its requests. */
    Flow open(Link link, int peer, int number) {
        Flow flow = !spare.isEmpty() && spare.element().requests == 0 ? spare.remove() : new Flow(link, number);
        flow.reuse(link, number);
        open.put(key(peer, number), flow);
        return flow;
    }

    /** Null once the window is over. */
    @Nullable
    Flow find(int peer, int number) {
        return open.get(key(peer, number));
    }

    Flow close(int peer, int number) {
        Flow flow = Objects.requireNonNull(open.remove(key(peer, number)));
        spare.add(flow);
        return flow;
    }

    private static long key(int peer, int number) {
        return (long) peer << Integer.SIZE | number;
    }
}
