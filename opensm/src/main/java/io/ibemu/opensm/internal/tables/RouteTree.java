package io.ibemu.opensm.internal.tables;

import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.util.Arrays;
import java.util.List;

/**
 * The routes from all switches to one LID. Routes that meet stay together, so they form a tree, and each table's entry is
 * read once however long they are. Switches go by their place in the list given.
 */
public final class RouteTree {
    /** A directed route has room for no more. */
    public static final int MOST_SWITCHES = 64;

    public static final int NONE = -1;

    private static final int TOO_LONG = MOST_SWITCHES + 1;

    /** The entries for so many LIDs are taken from a table together: a cache line of them. */
    private static final int BLOCK_LIDS = 64;

    private final byte[][] tables;
    private final byte[][] block;
    private int firstLid = NONE;

    /** Two more places after the switches', where all routes end that do not circle. */
    private final int delivered;

    private final int lost;

    /** By node index. */
    private final int[] switchOf;

    /** By port index: the switch behind it, or {@link #lost}. */
    private final int[] behind;

    // By switch.
    private final int[] firstPort;
    private final int[] portCount;
    private final int[] exit;
    private final int[] next;
    private final int[] feeders;
    private final int[] length;
    private byte[] numbers = {};

    private final int[] order;
    private int size;

    public RouteTree(Subnet subnet, List<Node> switches) {
        int count = switches.size();
        delivered = count;
        lost = count + 1;
        tables = new byte[count][];
        block = new byte[BLOCK_LIDS][count];
        firstPort = new int[count];
        portCount = new int[count];
        exit = new int[count];
        next = new int[count];
        feeders = new int[places()];
        length = new int[places()];
        order = new int[places()];
        switchOf = new int[subnet.topology().nodes().size()];
        behind = new int[subnet.topology().ports().size()];
        Arrays.fill(switchOf, NONE);
        Arrays.fill(behind, lost);
        for (int sw = 0; sw < count; sw++) {
            Node node = switches.get(sw);
            tables[sw] = subnet.forwardingTable(node);
            firstPort[sw] = node.port(0).index();
            portCount[sw] = node.portCount();
            switchOf[node.index()] = sw;
            for (Port port : node.cabledPorts()) {
                behind[port.peer().index()] = sw;
            }
        }
    }

    /** Turns to a LID of an adapter's port. Rising LIDs are fastest. */
    public void plant(int lid, Port destination) {
        if (firstLid != lid - lid % BLOCK_LIDS) {
            firstLid = lid - lid % BLOCK_LIDS;
            for (int sw = 0; sw < tables.length; sw++) {
                readBlock(sw);
            }
        }
        numbers = block[lid - firstLid];
        int lastExit = destination.peer().index();
        int usual = behind[lastExit];
        behind[lastExit] = delivered;
        link();
        behind[lastExit] = usual;
        sort();
        measure();
    }

    /** The length of an array that has room for any {@link #next}. */
    public int places() {
        return lost + 1;
    }

    /** How many switches a switch's route crosses, itself included: 0 if it does not arrive. */
    public int length(int sw) {
        return length[sw] < TOO_LONG ? length[sw] : 0;
    }

    /** How many switches there are, but for those on a circle. */
    public int size() {
        return size;
    }

    /** One of those. Each comes before the one that it passes packets to. */
    public int switchAt(int rank) {
        return order[rank];
    }

    /** Where a switch passes packets to. If that is no switch, it is a place after theirs. */
    public int next(int sw) {
        return next[sw];
    }

    /** A switch's entry for the LID. */
    public int number(int sw) {
        return numbers[sw] & 0xFF;
    }

    /** The index of the port that a switch sends by: its port 0, if it has no route. */
    public int exit(int sw) {
        return exit[sw];
    }

    /** {@link #NONE} for a node that is not in the list. */
    public int switchOf(Node node) {
        return switchOf[node.index()];
    }

    private void link() {
        Arrays.fill(feeders, 0);
        for (int sw = 0; sw < next.length; sw++) {
            exit[sw] = firstPort[sw] + (number(sw) <= portCount[sw] ? number(sw) : 0);
            next[sw] = behind[exit[sw]];
            feeders[next[sw]]++;
        }
    }

    /**
     * A switch takes its rank when all that feed it have theirs. It is written down in any case, and only the count
     * depends on that, since no processor could predict the branch.
     */
    private void sort() {
        feeders[delivered]++;
        feeders[lost]++;
        int ranked = 0;
        for (int sw = 0; sw < next.length; sw++) {
            order[ranked] = sw;
            ranked += oneIfZero(feeders[sw]);
        }
        for (int rank = 0; rank < ranked; rank++) {
            int fed = next[order[rank]];
            order[ranked] = fed;
            ranked += oneIfZero(--feeders[fed]);
        }
        size = ranked;
    }

    private static int oneIfZero(int count) {
        return (count - 1) >>> (Integer.SIZE - 1);
    }

    private void measure() {
        Arrays.fill(length, TOO_LONG);
        length[delivered] = 0;
        for (int rank = size - 1; rank >= 0; rank--) {
            length[order[rank]] = length[next[order[rank]]] + 1;
        }
    }

    private void readBlock(int sw) {
        byte[] table = tables[sw];
        for (int i = 0; i < BLOCK_LIDS; i++) {
            block[i][sw] = firstLid + i < table.length ? table[firstLid + i] : (byte) Subnet.NO_ROUTE;
        }
    }
}
