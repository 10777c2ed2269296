package io.ibemu.harness.internal.workloads.ip;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.ledger.ScenarioClock;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.ipoib.kapi.net.DatagramSocket;
import io.ibemu.ipoib.kapi.net.TcpConnection;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.function.ToDoubleFunction;

/** A workload that first brings its hosts' interfaces up, and closes its sockets when it ends. */
public abstract class IpWorkload extends Workload {
    /** With more interfaces, ARP's broadcasts would take longer to emulate than the traffic itself. */
    private static final int MAX_INTERFACES_WITH_ARP = 64;

    /** A host that sends, and the host that it sends to. */
    public record Route(Station from, Station to) {
        /** Why a datagram that may not be cut into fragments cannot be sent, if it cannot. */
        public Optional<String> whyTooLong(int dataBytes) {
            int mtuBytes = from.net().mtuBytesTo(to.net());
            int mostBytes = mtuBytes - DatagramSocket.HEADER_BYTES;
            return dataBytes <= mostBytes
                    ? Optional.empty()
                    : Optional.of("message too long: the MTU between " + this + " is " + mtuBytes + ", which holds "
                            + mostBytes + " bytes of data without fragments, and not " + dataBytes);
        }

        /** Whether a sample from some time of the loop on would repeat the stall that findings count after a last drop. */
        public boolean isAftermath(long playedPs) {
            return from.net().isAftermath(playedPs) || to.net().isAftermath(playedPs);
        }

        /** As in "node0 and node1". */
        @Override
        public String toString() {
            return from.net().device().machine().name() + " and "
                    + to.net().device().machine().name();
        }
    }

    private final Stations stations;
    private final List<Connection> connections = new ArrayList<>();
    private final List<DatagramSocket> sockets = new ArrayList<>();

    protected IpWorkload(WorkloadContext context) {
        super(context);
        stations = new Stations(context);
    }

    /** Runs once every interface has its carrier. */
    protected abstract void begin();

    @Override
    public final void start() {
        if (stations.count() > MAX_INTERFACES_WITH_ARP) {
            context.notes()
                    .add("workload " + name() + " has more than " + MAX_INTERFACES_WITH_ARP
                            + " hosts, so they get static ARP entries");
        }
        stations.bringUp(this, this::begin);
    }

    /** A port's interface. Asking for it in the constructor has bad settings refused before the run. */
    protected final Station station(IbDevice device) {
        return stations.on(device);
    }

    /** The pairs of {@code from} and {@code to}. */
    protected final List<Route> routes(IpHosts hosts) {
        List<Route> routes = new ArrayList<>();
        for (WorkloadContext.EndpointPair pair : context.endpointPairs(hosts.pairs())) {
            Port client = hosts.clientPort(pair.client());
            Port server = hosts.serverPort(pair.server());
            if (client.equals(server)) {
                throw new InputException(
                        hosts.pairs().to().origin(),
                        pair.client().host().name()
                                + " would send to itself, which does not go over IPoIB; give it another host to send to");
            }
            routes.add(new Route(
                    station(context.testbed().device(client)),
                    station(context.testbed().device(server))));
        }
        return routes;
    }

    /** Declares that data is about to take a route. */
    protected final void use(Route route) {
        addFlow(route.from().port(), route.to().port());
        if (stations.count() > MAX_INTERFACES_WITH_ARP) {
            route.from().net().addNeighbour(route.to().net());
            route.to().net().addNeighbour(route.from().net());
        }
    }

    /** Opens a connection that lasts as long as the workload, and whose failure is the workload's. */
    protected final Connection connect(
            TcpConnection.End writer,
            TcpConnection.End reader,
            int port,
            int callBytes,
            Runnable onConnected,
            IntConsumer onReceived) {
        Connection connection = new Connection(writer, reader, port, callBytes, new TcpConnection.User() {
            @Override
            public void connected() {
                onConnected.run();
            }

            @Override
            public void received(int bytes) {
                onReceived.accept(bytes);
            }

            @Override
            public void failed(String why) {
                fail(why);
            }
        });
        connections.add(connection);
        return connection;
    }

    /** Keeps a socket open for as long as the workload lasts. */
    protected final DatagramSocket keep(DatagramSocket socket) {
        sockets.add(socket);
        return socket;
    }

    /** A row with what loss has cost the workload's connections. */
    protected final Row withRecoveries(Row row) {
        return row.with("retransmits", sum(Connection::retransmits)).with("timeouts", sum(Connection::timeouts));
    }

    /** Leaves what loss has cost so far out of the row. */
    protected final void forgetRecoveries() {
        connections.forEach(Connection::forgetRecoveries);
    }

    /** A timer in the loop's time, for what recurs. It stands still during a skip. */
    protected final Timer newTimer(Runnable action) {
        return new Timer(context.testbed().kernel().hostLoop(), unlessEnded(action));
    }

    protected final ScenarioClock.Alarm newAlarm(Runnable action) {
        return context.clock().alarm(unlessEnded(action));
    }

    protected final void conclude(Row row) {
        addRow(row);
        closeSockets();
        finish();
    }

    /** Ends a workload of clients, which fails if any of them did. If nothing arrived, there is no row. */
    protected final void conclude(Row row, List<String> failures, int clients) {
        if (failures.isEmpty()) {
            conclude(row);
            return;
        }
        if (row.messages() > 0 || failures.size() < clients) {
            addRow(row);
        }
        fail(failures.get(0)
                + (failures.size() > 1 ? ", and so for " + failures.size() + " of " + clients + " clients" : ""));
    }

    @Override
    protected final List<Port> memberPorts() {
        return stations.ports();
    }

    @Override
    protected void kill() {
        closeSockets();
    }

    private Runnable unlessEnded(Runnable action) {
        return () -> {
            if (!hasEnded()) {
                action.run();
            }
        };
    }

    private double sum(ToDoubleFunction<Connection> count) {
        return Math.rint(connections.stream().mapToDouble(count).sum());
    }

    private void closeSockets() {
        connections.forEach(Connection::close);
        sockets.forEach(DatagramSocket::close);
    }
}
