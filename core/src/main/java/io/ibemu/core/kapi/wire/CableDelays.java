package io.ibemu.core.kapi.wire;

import io.ibemu.core.topology.Port;
import java.util.Arrays;
import java.util.Map;

/** The cables that have a one-way delay of their own. Immutable, and as true of an edited copy of the topology. */
public final class CableDelays {
    public static final CableDelays NONE = new CableDelays(Map.of());

    private static final long UNSET = -1;

    /** By port index, up to the last port that has one. */
    private final long[] delaysPs;

    /** @param byCablePs each delay under one end of its cable, which may be either */
    public CableDelays(Map<Port, Long> byCablePs) {
        int last = -1;
        for (Port end : byCablePs.keySet()) {
            last = Math.max(last, Math.max(end.index(), end.peer().index()));
        }
        delaysPs = new long[last + 1];
        Arrays.fill(delaysPs, UNSET);
        for (Map.Entry<Port, Long> cable : byCablePs.entrySet()) {
            Port end = cable.getKey();
            if (cable.getValue() < 0 || delaysPs[end.index()] != UNSET) {
                throw new IllegalArgumentException("the cable of " + end + " takes one delay, which is not negative");
            }
            delaysPs[end.index()] = cable.getValue();
            delaysPs[end.peer().index()] = cable.getValue();
        }
    }

    public boolean isEmpty() {
        return delaysPs.length == 0;
    }

    long orElsePs(Port port, long usualPs) {
        return port.index() < delaysPs.length && delaysPs[port.index()] != UNSET ? delaysPs[port.index()] : usualPs;
    }
}
