package io.ibemu.opensm.routing;

import io.ibemu.core.subnet.PortGroups;
import io.ibemu.core.subnet.Subnet;
import java.util.Arrays;

/** The forwarding tables that an engine fills in. An engine that needs several lanes overrides {@link #sl}. */
public class Routes {
    private final byte[][] tables;
    private final PortGroups[] groups;

    /** Tables with no route in them. */
    public Routes(SwitchGraph graph) {
        tables = new byte[graph.size()][];
        groups = new PortGroups[graph.size()];
        Arrays.fill(groups, PortGroups.NONE);
        byte[] empty = new byte[graph.maxLid() + 1];
        Arrays.fill(empty, (byte) Subnet.NO_ROUTE);
        for (int sw = 0; sw < tables.length; sw++) {
            tables[sw] = empty.clone();
        }
    }

    /** A switch's exit port for each LID, to be written in place. */
    public final byte[] table(int sw) {
        return tables[sw];
    }

    /** A switch's exit port for a LID, or {@link Subnet#NO_ROUTE}. */
    public final int port(int sw, int lid) {
        return tables[sw][lid] & 0xFF;
    }

    /** Lets a switch route adaptively. Packets that must stay in order still take the port of its table. */
    public final void setGroups(int sw, PortGroups given) {
        groups[sw] = given;
    }

    public final PortGroups groups(int sw) {
        return groups[sw];
    }

    /** Whether any switch has been given groups. */
    public final boolean hasGroups() {
        return Arrays.stream(groups).anyMatch(each -> !each.groups().isEmpty());
    }

    /** Whether any has groups for packets on a detour. Half of the VLs are then kept for those. */
    public final boolean takesDetours() {
        return Arrays.stream(groups).anyMatch(each -> !each.detourGroups().isEmpty());
    }

    /** The SL for a path, given the one that its partition or its query would have. */
    public int sl(int slid, int dlid, int wantedSl) {
        return wantedSl;
    }

    /**
     * Whether the runs of a sweep may share these routes, on several threads. A subclass says so if its {@link #sl}
     * changes nothing, and depends only on what the engine found while it routed.
     */
    public boolean isShareable() {
        return getClass() == Routes.class;
    }

    /** Whether these tables were made for a graph with so many switches and LIDs. */
    public final boolean fits(SwitchGraph graph) {
        return tables.length == graph.size() && (tables.length == 0 || tables[0].length > graph.maxLid());
    }
}
