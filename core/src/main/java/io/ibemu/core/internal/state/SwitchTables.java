package io.ibemu.core.internal.state;

import io.ibemu.core.kapi.mad.SmpAttribute;
import io.ibemu.core.subnet.AdaptiveRouting;
import io.ibemu.core.subnet.PortGroups;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The forwarding tables of every switch, by the index of its node. A switch shares the table that it was given until a block
 * of it is written: copies of them all would take 187 MB on a fat tree of 44,000 hosts.
 */
public final class SwitchTables {
    private static final byte[] NO_ROUTES = {};
    private static final int[] NO_PORTS = {};

    private final byte[][] unicast;
    private final char[] topLids;
    private final PortGroups[] groups;
    private final int[] groupWrites;
    private final @Nullable AdaptiveRouting[] adaptive;
    private final List<IntFunction<int[]>> multicast;

    /** The switches whose unicast table nobody else holds. */
    private final BitSet unshared = new BitSet();

    private boolean routesAdaptively;
    private long writes;

    public SwitchTables(Topology topology) {
        int nodes = topology.nodes().size();
        unicast = new byte[nodes][];
        topLids = new char[nodes];
        groups = new PortGroups[nodes];
        groupWrites = new int[nodes];
        adaptive = new AdaptiveRouting[nodes];
        multicast = new ArrayList<>(Collections.nCopies(nodes, mlid -> NO_PORTS));
        Arrays.fill(unicast, NO_ROUTES);
        Arrays.fill(groups, PortGroups.NONE);
    }

    /** The number of the port that a LID leaves by, or {@link Subnet#NO_ROUTE}. */
    public int exit(int node, int dlid) {
        byte[] table = unicast[node];
        return dlid < table.length ? Byte.toUnsignedInt(table[dlid]) : Subnet.NO_ROUTE;
    }

    /** LinearFDBTop: the highest LID that the manager means the table to hold. */
    public int topLid(int node) {
        return topLids[node];
    }

    /** Whether any switch does. */
    public boolean routesAdaptively() {
        return routesAdaptively;
    }

    /** Null for a switch that follows its table alone. */
    public @Nullable AdaptiveRouting adaptiveRouting(int node) {
        return adaptive[node];
    }

    public PortGroups groups(int node) {
        return groups[node];
    }

    /** A count that rises whenever a switch's groups are written. */
    public int groupWrites(int node) {
        return groupWrites[node];
    }

    public int[] multicastPorts(int node, int mlid) {
        return multicast.get(node).apply(mlid);
    }

    /** All unicast tables as they are now. Later writes leave the result alone. */
    public byte[][] snapshot() {
        unshared.clear();
        return unicast.clone();
    }

    /** Gives each switch a copy of its table, so that whoever wrote it may change the original. */
    public void unshare() {
        for (int node = unshared.nextClearBit(0); node < unicast.length; node = unshared.nextClearBit(node + 1)) {
            unicast[node] = unicast[node].length == 0 ? NO_ROUTES : unicast[node].clone();
        }
        unshared.set(0, unicast.length);
    }

    public PortGroups[] groupsSnapshot() {
        return groups.clone();
    }

    /** A count that rises whenever a unicast table is written. */
    public long writes() {
        return writes;
    }

    public void setTable(int node, byte[] exitByLid) {
        unicast[node] = exitByLid;
        setTopLid(node, Math.max(0, exitByLid.length - 1));
        unshared.clear(node);
        writes++;
    }

    public void setTopLid(int node, int lid) {
        topLids[node] = (char) lid;
    }

    public void setBlock(int node, int block, byte[] exits) {
        int length = unicast[node].length;
        int end = (block + 1) * SmpAttribute.BYTES;
        if (!unshared.get(node) || length < end) {
            unicast[node] = Arrays.copyOf(unicast[node], Math.max(length, end));
            Arrays.fill(unicast[node], length, unicast[node].length, (byte) Subnet.NO_ROUTE);
            unshared.set(node);
        }
        System.arraycopy(exits, 0, unicast[node], end - SmpAttribute.BYTES, SmpAttribute.BYTES);
        writes++;
    }

    public void setGroups(int node, PortGroups given) {
        groups[node] = given;
        groupWrites[node]++;
    }

    public void setAdaptiveRouting(int node, AdaptiveRouting rule) {
        adaptive[node] = rule;
        routesAdaptively = true;
    }

    public void setMulticast(int node, IntFunction<int[]> portsByMlid) {
        multicast.set(node, portsByMlid);
    }

    /** Sets the ports of one group, and leaves the others as they were given. */
    public void setMulticastPorts(int node, int mlid, int[] ports) {
        Entries entries = multicast.get(node) instanceof Entries own
                ? own
                : new Entries(new Int2ObjectHashMap<>(), multicast.get(node));
        entries.byMlid().put(mlid, ports);
        multicast.set(node, entries);
    }

    /** The groups of a switch that were written one by one, over the table that it had. */
    private record Entries(Int2ObjectHashMap<int[]> byMlid, IntFunction<int[]> others) implements IntFunction<int[]> {
        @Override
        public int[] apply(int mlid) {
            int[] ports = byMlid.get(mlid);
            return ports != null ? ports : others.apply(mlid);
        }
    }
}
