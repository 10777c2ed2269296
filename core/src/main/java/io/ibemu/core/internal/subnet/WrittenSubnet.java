package io.ibemu.core.internal.subnet;

import io.ibemu.core.internal.state.PortRegisters;
import io.ibemu.core.internal.state.SwitchTables;
import io.ibemu.core.kapi.mad.Administrator;
import io.ibemu.core.subnet.Join;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Service;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The decisions of a subnet manager that sent them as MADs, read back from the nodes. It never sweeps again. */
public final class WrittenSubnet implements Subnet {
    private final Topology topology;
    private final PortRegisters ports;
    private final SwitchTables switches;
    private final Port smPort;
    private final Administrator administrator;
    private final PrunedTrees trees;
    private final BitSet reachedPorts = new BitSet();
    private final BitSet lidsInUse = new BitSet();

    /** Ports that are set alike share their tables on the wire. */
    private final Map<PortQos, PortQos> knownLanes = new HashMap<>();

    /** @param reached the cabled ports that the manager has brought up */
    public WrittenSubnet(
            Topology topology,
            PortRegisters ports,
            SwitchTables switches,
            Port smPort,
            List<Port> reached,
            Administrator administrator) {
        this.topology = topology;
        this.ports = ports;
        this.switches = switches;
        this.smPort = smPort;
        this.administrator = administrator;
        trees = new PrunedTrees(switches);
        for (Port port : reached) {
            reachedPorts.set(endPort(port).index());
            lidsInUse.set(ports.lid(port), ports.lid(port) + (1 << ports.lmc(port)));
        }
    }

    @Override
    public Topology topology() {
        return topology;
    }

    @Override
    public Port smPort() {
        return smPort;
    }

    @Override
    public long gidPrefix() {
        return ports.info(smPort).gidPrefix();
    }

    @Override
    public int dataVls() {
        return topology.links().stream()
                .filter(this::reaches)
                .mapToInt(port -> ports.info(port).dataVls())
                .min()
                .orElse(1);
    }

    @Override
    public int subnetTimeout() {
        return ports.info(smPort).subnetTimeout();
    }

    @Override
    public boolean reaches(Port port) {
        return reachedPorts.get(endPort(port).index());
    }

    @Override
    public int lid(Port port) {
        return reaches(port) ? ports.lid(port) : 0;
    }

    @Override
    public int lmc(Port port) {
        return ports.lmc(port);
    }

    @Override
    public byte[] forwardingTable(Node node) {
        byte[] table = new byte[switches.topLid(node.index()) + 1];
        for (int lid = 0; lid < table.length; lid++) {
            table[lid] = (byte) switches.exit(node.index(), lid);
        }
        return table;
    }

    @Override
    public int[] multicastPorts(Node node, int mlid) {
        return trees.ports(node, mlid);
    }

    /**
     * SLs and turns fold onto the VLs in operation. A port does so by itself when its manager writes no table, and OpenSM at
     * its second sweep: its first writes a switch's tables before it lowers their number.
     */
    @Override
    public PortQos qos(Port port) {
        PortQos written = ports.qos(port);
        int vls = ports.info(port).dataVls();
        PortQos folded = new PortQos(
                fold(written.vlBySl(), vls),
                foldTurns(written.high(), vls),
                foldTurns(written.low(), vls),
                written.highLimit(),
                written.headOfQueueLifePs(),
                written.vlBySlByInput().stream().map(table -> fold(table, vls)).toList());
        return knownLanes.computeIfAbsent(folded, Function.identity());
    }

    @Override
    public List<Integer> pkeys(Port port) {
        return ports.pkeys(endPort(port));
    }

    @Override
    public Optional<PathRecord> path(int slid, int dlid, int pkey) {
        return ask(slid, dlid, pkey, null);
    }

    @Override
    public Optional<PathRecord> path(int slid, int dlid, int pkey, Service service) {
        return ask(slid, dlid, pkey, service);
    }

    private Optional<PathRecord> ask(int slid, int dlid, int pkey, @Nullable Service service) {
        return lidsInUse.get(slid) && lidsInUse.get(dlid)
                ? administrator.path(slid, dlid, pkey, service)
                : Optional.empty();
    }

    @Override
    public Join joinBroadcast(Port port, int pkey) {
        Join answer = reaches(port)
                ? administrator.joinBroadcast(port, pkey)
                : new Join.Refused("the port has no path to the subnet manager");
        if (answer instanceof Join.Member member) {
            trees.setMember(ports.built(port), member.mlid(), true);
        }
        return answer;
    }

    @Override
    public void leave(Port port, int mlid) {
        trees.setMember(ports.built(port), mlid, false);
    }

    @Override
    public void sweep(Topology changed) {
        throw new IllegalStateException("a fabric that was programmed by MADs takes no changes once it is up");
    }

    private static List<Integer> fold(List<Integer> vlBySl, int vls) {
        return vlBySl.stream().map(vl -> vl == PortQos.VL15 ? vl : vl % vls).toList();
    }

    private static List<PortQos.Turn> foldTurns(List<PortQos.Turn> turns, int vls) {
        return turns.stream()
                .map(turn -> new PortQos.Turn(turn.vl() % vls, turn.weightBlocks()))
                .toList();
    }

    private static Port endPort(Port port) {
        return port.node().isSwitch() ? port.node().port(0) : port;
    }
}
