package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.mad.BareFabric;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.harness.internal.cluster.SubnetSource;
import io.ibemu.harness.internal.input.ClusterPlan;
import io.ibemu.harness.internal.input.ScheduledFault;
import io.ibemu.harness.internal.input.command.ShellWords;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A real OpenSM as the manager of one run. It programs a bare fabric, which is then sealed, and answers the hosts' queries
 * until this is closed.
 */
public final class ExternalManager implements SubnetSource {
    private static final String NOTE =
            "an external subnet manager wrote the tables and gave the PathRecords, so the scenario alone does not repeat this run";

    private final int port;
    private final Duration patience;
    private final Consumer<String> say;
    private final Consumer<String> showCommand;
    private @Nullable DiagnosticsServer server;

    /**
     * @param port the control port, or 0 for any that is free
     * @param patience how long the manager may take to come, and then to make each change or give each answer
     * @param say takes what the user should know at once, from any thread
     * @param showCommand takes the line that starts a manager, which the user will paste
     */
    public ExternalManager(int port, Duration patience, Consumer<String> say, Consumer<String> showCommand) {
        this.showCommand = showCommand;
        this.port = port;
        this.patience = patience;
        this.say = say;
    }

    @Override
    public Subnet manage(ClusterPlan plan, Notes notes) {
        requireManageable(plan);
        StatedSettings stated = new StatedSettings(plan, notes);
        Topology topology = plan.fabric().topology();
        BareFabric fabric = CoreModule.bareFabric(topology);
        ManagerSeat seat = listen(topology, fabric, stated.usualPort());
        String command = startCommand(Objects.requireNonNull(server).port(), stated.configLines());
        say.accept("waiting " + words(patience) + " for a subnet manager. Start one in another shell:");
        showCommand.accept(command);

        Port smPort = awaitActivePorts(seat, fabric, command);
        RemoteSa sa = new RemoteSa(seat, patience);
        sa.awaitService(seat.read(nodes -> nodes.agents().lid(smPort)));
        List<Port> ports = fabric.portsReachedFrom(smPort);
        BroadcastJoins joins = new BroadcastJoins(seat, sa);
        RemotePaths paths = seat.read(nodes -> new RemotePaths(sa, nodes.agents(), ports, notes));
        Subnet subnet = seat.read(nodes -> nodes.subnet(smPort, stated.checking(paths, joins)));
        joins.joinAll(subnet);
        if (!joins.awaitTrees(subnet, patience)
                || !seat.sealIf(() -> firstInactive(fabric, ports).isEmpty())) {
            throw unfinished(seat, "while it routed the broadcast groups");
        }
        stated.checkTables(subnet);
        notes.add(NOTE);
        say.accept("the fabric is up; leave the subnet manager running until the run is over");
        return subnet;
    }

    @Override
    public void close() {
        try {
            if (server != null) {
                server.close();
            }
        } catch (IOException e) {
            throw DiagnosticsServer.unusable(e);
        }
    }

    static String words(Duration time) {
        return Quantities.formatPicos((double) time.toNanos() * Time.NANOSECOND);
    }

    private static void requireManageable(ClusterPlan plan) {
        for (Port link : plan.fabric().topology().links()) {
            if (link.rate().speed() == LinkSpeed.OPA) {
                throw new InputException(
                        Origin.of("--external-sm"),
                        "the link at " + link + " is Omni-Path, which OpenSM cannot manage; leave the option out");
            }
        }
        boolean sweeps = plan.opensm().flag("sweep_on_trap") || plan.opensm().number("sweep_interval") > 0;
        for (ScheduledFault fault : plan.faults()) {
            if (sweeps && fault.causesSweeps()) {
                throw new InputException(
                        fault.origin(),
                        "this fault needs a sweep, and an external manager changes nothing once the fabric is up; remove it, or run on stale tables with --set opensm.sweep_on_trap=false --set opensm.sweep_interval=0");
            }
        }
    }

    private ManagerSeat listen(Topology topology, BareFabric fabric, Port usualPort) {
        try {
            LoopbackPorts ports = LoopbackPorts.bind(port);
            ManagerSeat seat = new ManagerSeat(fabric, ports, say);
            DiagnosticsServer opened =
                    new DiagnosticsServer(ports, new Clients(topology, usualPort, fabric.agents(), seat, say), seat);
            server = opened;
            Thread thread = new Thread(() -> serve(opened, seat), "management agents");
            thread.setDaemon(true);
            thread.start();
            return seat;
        } catch (IOException e) {
            throw DiagnosticsServer.unusable(e);
        }
    }

    private static void serve(DiagnosticsServer server, ManagerSeat seat) {
        try {
            server.serve();
        } catch (IOException e) {
            seat.fail(DiagnosticsServer.unusable(e));
        } catch (RuntimeException e) {
            seat.fail(e);
        }
    }

    /** A new folder takes libumad2sim's files and the log, and keeps the LIDs of earlier runs out of this one. */
    private static String startCommand(int port, List<String> config) {
        return "cd \"$(mktemp -d)\" && "
                + (config.isEmpty() ? "" : "printf '%s\\n' " + ShellWords.join(config) + " >opensm.conf && ")
                + "IBSIM_SERVER_NAME=" + DiagnosticsServer.ADDRESS + " IBSIM_SERVER_PORT=" + port
                + " OSM_CACHE_DIR=. OSM_TMP_DIR=. PATH=\"$PATH:/usr/sbin\" ibsim-run opensm -f opensm.log --dump_files_dir ."
                + (config.isEmpty() ? "" : " -F opensm.conf");
    }

    /** Returns the manager's port. */
    private Port awaitActivePorts(ManagerSeat seat, BareFabric fabric, String command) {
        if (!seat.await(() -> fabric.changes() > 0, patience)) {
            throw seat.wasClaimed()
                    ? unfinished(seat, "before it had written anything")
                    : new InputException(
                            Origin.NONE,
                            "no subnet manager came in " + words(patience)
                                    + " (--sm-timeout). Run again, and meanwhile start one in another shell; Debian has it in the packages opensm and ibsim-utils:\n"
                                    + command);
        }
        Port smPort = seat.managerPort().orElseThrow();
        List<Port> ports = fabric.portsReachedFrom(smPort);
        if (!seat.await(() -> firstInactive(fabric, ports).isEmpty(), patience)) {
            throw unfinished(
                    seat,
                    "before " + seat.read(nodes -> firstInactive(nodes, ports)).orElse(smPort) + " was Active");
        }
        return smPort;
    }

    private static Optional<Port> firstInactive(BareFabric fabric, List<Port> ports) {
        return ports.stream()
                .filter(port -> fabric.state(port) != PortState.ACTIVE)
                .findFirst();
    }

    private InputException unfinished(ManagerSeat seat, String when) {
        return new InputException(
                Origin.NONE,
                seat.hasLeft() || seat.managerPort().isEmpty()
                        ? "the subnet manager ended " + when + "; see its opensm.log, and run both again"
                        : "the subnet manager made no change for " + words(patience) + ", " + when
                                + "; see its opensm.log, or raise --sm-timeout if it is still routing");
    }
}
