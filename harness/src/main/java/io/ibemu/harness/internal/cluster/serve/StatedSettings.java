package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.mad.Administrator;
import io.ibemu.core.subnet.Join;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Service;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.harness.internal.cluster.SubnetSource;
import io.ibemu.harness.internal.input.ClusterPlan;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.SubnetManager;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a scenario says of its subnet manager, which an external one never reads. Where it says anything, ibemu's own manager
 * works out what that gives, and an external one that does otherwise is refused.
 */
final class StatedSettings {
    /** They say when faults are routed round, and change no table. */
    private static final Set<String> OF_SWEEPS = Set.of("sweep_on_trap", "sweep_interval");

    private final ClusterPlan plan;
    private final Notes notes;
    private final List<String> keys;

    /** Null if the scenario states nothing. */
    private @Nullable SubnetManager own;

    StatedSettings(ClusterPlan plan, Notes notes) {
        this.plan = plan;
        this.notes = notes;
        Options options = plan.opensm();
        keys = Stream.concat(Options.keys().stream(), options.engineKeys().stream())
                .filter(key -> !OF_SWEEPS.contains(key) && !options.origin(key).equals(Origin.NONE))
                .toList();
        if (!keys.isEmpty() || plan.tavorRevision() != Revision.CURRENT) {
            own = start(plan.fabric().topology());
            if (own.adaptiveRouting().isPresent()) {
                throw new InputException(
                        Origin.of("--external-sm"),
                        "OpenSM has no " + own.engine()
                                + ", and would route statically; choose another routing_engine, or run without --external-sm");
            }
        }
    }

    /** Where a manager runs unless it says otherwise. */
    Port usualPort() {
        Topology topology = plan.fabric().topology();
        return own == null
                ? topology.smPort()
                : topology.ports().get(own.smPort().index());
    }

    /** The lines of an opensm.conf that has the settings, without those that only suit the cluster's own machines. */
    List<String> configLines() {
        Set<String> modelled = Options.defaults()
                .toConfigFile()
                .lines()
                .map(StatedSettings::keyOf)
                .collect(Collectors.toSet());
        return plan.opensm()
                .toConfigFile()
                .lines()
                .filter(line -> keys.contains(keyOf(line))
                        && modelled.contains(keyOf(line))
                        && !keyOf(line).equals("guid"))
                .filter(line -> plan.opensm().text(keyOf(line)).isPresent())
                // Before the quirk, its key did nothing.
                .filter(line ->
                        plan.tavorRevision() != Revision.BEFORE || !keyOf(line).equals("enable_quirks"))
                .toList();
    }

    void checkTables(Subnet written) {
        if (own == null) {
            return;
        }
        Topology topology = written.topology();
        if (own.smPort().index() != written.smPort().index()) {
            own = start(topology.edit().smPort(written.smPort()).build());
        }
        SubnetManager expected = own;
        require(expected.gidPrefix() == written.gidPrefix(), () -> "subnet prefix");
        for (Port port : topology.ports()) {
            if (port.isCabled() && written.reaches(port)) {
                require(
                        expected.lid(port) == written.lid(port) && expected.lmc(port) == written.lmc(port),
                        () -> "LID or LMC of " + port);
                require(
                        inEffect(expected.qos(port)).equals(inEffect(written.qos(port))),
                        () -> "use of VLs at " + port);
                require(
                        port.node().isSwitch() || expected.pkeys(port).equals(written.pkeys(port)),
                        () -> "table of P_Keys of " + port);
            }
        }
        for (Node node : topology.switches()) {
            require(
                    !written.reaches(node.port(0))
                            || Arrays.equals(expected.forwardingTable(node), written.forwardingTable(node)),
                    () -> "forwarding table of " + node);
        }
    }

    /** The manager's answers, each of which is checked as a host gets it. */
    Administrator checking(RemotePaths paths, BroadcastJoins joins) {
        return new Administrator() {
            @Override
            public Optional<PathRecord> path(int slid, int dlid, int pkey, @Nullable Service service) {
                Optional<PathRecord> given = paths.path(slid, dlid, pkey, service);
                checkPath(slid, dlid, pkey, service, given);
                return given;
            }

            @Override
            public Join joinBroadcast(Port port, int pkey) {
                Join given = joins.of(port, pkey);
                checkJoin(port, pkey, given);
                return given;
            }
        };
    }

    /** The SLs that an engine picks are the manager's own draw. */
    private void checkPath(int slid, int dlid, int pkey, @Nullable Service service, Optional<PathRecord> given) {
        SubnetManager expected = own;
        if (expected != null) {
            UnaryOperator<PathRecord> comparable = path -> expected.enginePicksSls() ? path.withSl(0) : path;
            Optional<PathRecord> ours =
                    service == null ? expected.path(slid, dlid, pkey) : expected.path(slid, dlid, pkey, service);
            require(
                    ours.map(comparable).equals(given.map(comparable)),
                    () -> "PathRecord from LID " + slid + " to LID " + dlid);
        }
    }

    private void checkJoin(Port port, int pkey, Join given) {
        if (own != null) {
            Join expected = own.joinBroadcast(port, pkey);
            require(
                    expected.equals(given) || (expected instanceof Join.Refused && given instanceof Join.Refused),
                    () -> "broadcast group of " + port);
        }
    }

    private SubnetManager start(Topology topology) {
        try {
            return SubnetSource.ownManager(topology, plan, notes);
        } catch (InputException e) {
            throw new InputException(
                    Origin.of("--external-sm"),
                    "ibemu cannot check a manager against these [opensm] settings ("
                            + String.valueOf(e.getMessage()).split("; ", 2)[0]
                            + "); remove them, and give them to opensm itself, as with -R or -F");
        }
    }

    private void require(boolean same, Supplier<String> what) {
        if (!same) {
            throw new InputException(
                    Origin.of("--external-sm"),
                    "the subnet manager's " + what.get()
                            + " is not what the scenario's settings for it give; start it with the command that ibemu printed, or remove [opensm] and revisions.tavor-mtu from the scenario to run on whatever it decides");
        }
    }

    private static PortQos inEffect(PortQos qos) {
        return new PortQos(
                qos.vlBySl(),
                served(qos.high()),
                served(qos.low()),
                qos.highLimit(),
                qos.headOfQueueLifePs(),
                qos.vlBySlByInput());
    }

    private static List<PortQos.Turn> served(List<PortQos.Turn> turns) {
        return turns.stream().filter(turn -> turn.weightBlocks() > 0).toList();
    }

    private static String keyOf(String line) {
        return line.split(" ", 2)[0];
    }
}
