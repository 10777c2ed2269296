package io.ibemu.harness.internal.workloads.ip;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.input.HostList;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.ipoib.kapi.IpoibModule;
import io.ibemu.ipoib.kapi.net.DatagramSocket;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.ipoib.kapi.net.TcpConnection;
import io.ibemu.ipoib.kapi.net.TcpSettings;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/** A workload that first brings its hosts' interfaces up, and closes its sockets when it ends. */
public abstract class IpWorkload extends Workload {
    /** With more interfaces, ARP's broadcasts would take longer to emulate than the traffic itself. */
    private static final int MAX_INTERFACES_WITH_ARP = 64;

    /** The fastest link on which IPoIB was measured for the fit: 4xQDR. */
    private static final double CALIBRATED_GBPS = 40;

    /** One host's interface, and its TCP settings. */
    public record Station(NetInterface net, TcpSettings tcp) {
        public Port port() {
            return net.device().port();
        }
    }

    /** A host that sends, and the host that it sends to. */
    public record Route(Station from, Station to) {}

    private final Map<IbDevice, Station> stations = new LinkedHashMap<>();
    private final List<TcpConnection> connections = new ArrayList<>();
    private final List<DatagramSocket> sockets = new ArrayList<>();
    private int withCarrier;

    protected IpWorkload(WorkloadContext context) {
        super(context);
    }

    /** Runs once every interface has its carrier. */
    protected abstract void begin();

    @Override
    public final void start() {
        if (stations.size() > MAX_INTERFACES_WITH_ARP) {
            context.notes()
                    .add("workload " + name() + " has more than " + MAX_INTERFACES_WITH_ARP
                            + " hosts, so they get static ARP entries");
        }
        for (Station station : stations.values()) {
            station.net().bringUp(this::carrierUp, this::abort);
        }
    }

    /** A port's interface. Asking for it in the constructor has bad settings refused before the run. */
    protected final Station station(IbDevice device) {
        return stations.computeIfAbsent(device, this::newStation);
    }

    /** The pairs of {@code from} and {@code to}. */
    protected final List<Route> routes(HostList.Pairs hosts) {
        List<Route> routes = new ArrayList<>();
        for (WorkloadContext.Pair pair : context.pairs(hosts)) {
            if (pair.client().equals(pair.server())) {
                throw new InputException(
                        hosts.to().origin(),
                        pair.client().name()
                                + " would send to itself, which does not go over IPoIB; take it out of 'from' or 'to'");
            }
            routes.add(new Route(station(pair.client()), station(pair.server())));
        }
        return routes;
    }

    /** Declares that data is about to take a route. */
    protected final void use(Route route) {
        addFlow(route.from().port(), route.to().port());
        if (stations.size() > MAX_INTERFACES_WITH_ARP) {
            route.from().net().addNeighbour(route.to().net());
            route.to().net().addNeighbour(route.from().net());
        }
    }

    /** Opens a connection that lasts as long as the workload, and whose failure is the workload's. */
    protected final TcpConnection connect(
            TcpConnection.End writer,
            TcpConnection.End reader,
            int port,
            int callBytes,
            Runnable onConnected,
            IntConsumer onReceived) {
        TcpConnection connection = IpoibModule.connect(writer, reader, port, callBytes, new TcpConnection.User() {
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
                abort(why);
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
        return row.with("retransmits", (double) connections.stream()
                        .mapToLong(TcpConnection::retransmittedSegments)
                        .sum())
                .with("timeouts", (double)
                        connections.stream().mapToLong(TcpConnection::timeouts).sum());
    }

    protected final Timer newTimer(Runnable action) {
        return new Timer(context.testbed().kernel().hostLoop(), () -> {
            if (!hasEnded()) {
                action.run();
            }
        });
    }

    protected final void conclude(Row row) {
        addRow(row);
        closeSockets();
        finish();
    }

    protected final void abort(String why) {
        closeSockets();
        fail(why);
    }

    private void closeSockets() {
        connections.forEach(TcpConnection::close);
        sockets.forEach(DatagramSocket::close);
    }

    private void carrierUp() {
        if (++withCarrier == stations.size()) {
            begin();
        }
    }

    private Station newStation(IbDevice device) {

        if (device.port().rate().nominalGbps() > CALIBRATED_GBPS
                && !device.profile().flag("profile.ideal")) {
            context.notes()
                    .add(
                            "IPoIB above QDR is uncalibrated: its CPU costs were fitted to a host of 2010, and segmentation and receive offloads and receive-side scaling are left out, so newer hosts do better");
        }
        return new Station(
                IpoibModule.interfaceOf(device),
                TcpSettings.read(device.host().settings().parameters()));
    }
}
