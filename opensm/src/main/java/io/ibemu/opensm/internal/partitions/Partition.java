package io.ibemu.opensm.internal.partitions;

import io.ibemu.core.topology.Port;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One partition, as its file builds it up. Of the entries that name a port, the last one counts. */
final class Partition {
    /** The words that stand for several ports, or for the SM's, in the order in which OpenSM tries them. */
    enum Keyword {
        ALL,
        ALL_CAS,
        ALL_SWITCHES,
        ALL_ROUTERS,
        SELF
    }

    enum Kind {
        FULL,
        BOTH,
        LIMITED
    }

    /**
     * @param atIndex0 whether the P_Key goes first in the port's table
     * @param order the entry's place in the file
     */
    record Membership(Kind kind, boolean atIndex0, int order) {
        boolean full() {
            return kind != Kind.LIMITED;
        }
    }

    final String name;

    /** Without the membership bit. */
    final int key;

    int sl;

    private final Map<Keyword, Membership> byKeyword = new EnumMap<>(Keyword.class);
    private final Map<Long, Membership> byGuid = new HashMap<>();

    Partition(String name, int key) {
        this.name = name;
        this.key = key;
    }

    void add(Keyword keyword, Membership membership) {
        byKeyword.put(keyword, membership);
    }

    void add(long portGuid, Membership membership) {
        byGuid.put(portGuid, membership);
    }

    /** The ports that it names one by one. */
    Set<Long> guids() {
        return byGuid.keySet();
    }

    boolean isEmpty() {
        return byKeyword.isEmpty() && byGuid.isEmpty();
    }

    void removeMembers() {
        byKeyword.clear();
        byGuid.clear();
    }

    @Nullable
    Membership membership(Port port, Port smPort) {
        Membership last = later(
                byKeyword.get(Keyword.ALL),
                byKeyword.get(port.node().isSwitch() ? Keyword.ALL_SWITCHES : Keyword.ALL_CAS));
        last = port.guid() == smPort.guid() ? later(last, byKeyword.get(Keyword.SELF)) : last;
        return byGuid.isEmpty() ? last : later(last, byGuid.get(port.guid()));
    }

    private static @Nullable Membership later(@Nullable Membership a, @Nullable Membership b) {
        return a == null || (b != null && b.order() > a.order()) ? b : a;
    }
}
