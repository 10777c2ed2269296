package io.ibemu.core.kapi.mad;

/**
 * The entries of a switch's table that are groups of ports, of which the switch picks one for each packet. Switches can
 * share the arrays, so nobody may change them.
 *
 * @param groupByLid an index into {@code ports}. LIDs past the end, and those whose group is empty, keep their one port
 * @param ports the port numbers of each group
 * @param slMask a bit for each SL whose packets may take any port of a group
 */
@SuppressWarnings("ArrayRecordComponent")
public record PortGroups(char[] groupByLid, int[][] ports, int slMask) {
    public static final PortGroups NONE = new PortGroups(new char[0], new int[0][], 0);

    private static final int[] NO_PORTS = {};

    /** The ports that a packet may choose from; none if it must take the port of the forwarding table. */
    public int[] portsFor(int dlid, int sl) {
        return (slMask >> sl & 1) == 0 || dlid >= groupByLid.length ? NO_PORTS : ports[groupByLid[dlid]];
    }
}
