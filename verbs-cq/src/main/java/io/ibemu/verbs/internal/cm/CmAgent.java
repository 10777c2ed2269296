package io.ibemu.verbs.internal.cm;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.subnet.GeneralServices;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Service;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.cm.Connection;
import io.ibemu.verbs.cm.ConnectionParameters;
import io.ibemu.verbs.cm.Listener;
import io.ibemu.verbs.kapi.cm.CmHandler;
import io.ibemu.verbs.kapi.cm.IbCm;
import io.ibemu.verbs.kapi.cm.IbConnection;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The connection manager of one port. */
public final class CmAgent implements IbCm {
    private static final int PSNS = 1 << 24;
    private static final int FULL_MEMBER = 0x8000;

    final IbDevice device;
    final Ports ports;
    final int ackDelay;
    private final Kernel kernel;
    private final RandomStream random;

    private CmAgent(IbDevice device) {
        this.device = device;
        kernel = device.machine().kernel();
        random = device.machine().random("cm " + device.name());
        ports = new Ports(random);
        ackDelay = device.profile().count("adapter.ack_delay_exponent", 0, 31);
    }

    public static CmAgent of(IbDevice device) {
        GeneralServices services = device.host().sa().generalServices();
        return services.agentAt(device.port(), CmAgent.class).orElseGet(() -> {
            CmAgent agent = new CmAgent(device);
            services.register(device.port(), agent);
            return agent;
        });
    }

    @Override
    public Listener listen(int service, CmHandler handler) {
        return ports.listen(service, given -> new CmListener(this, given, handler));
    }

    @Override
    public Connection connect(int dlid, int service, QueuePair qp, ConnectionParameters parameters, CmHandler handler) {
        int pkey = firstPkey();
        CmConnection connection = CmConnection.calling(this, dlid, service, handler);
        connection.prepare(qp, parameters, pkey);
        device.host().sa().path(device.lid(), dlid, pkey, Service.ofTcp(service), connection::resolved);
        return connection;
    }

    @Override
    public Connection connect(
            PathRecord path, int service, QueuePair qp, ConnectionParameters parameters, CmHandler handler) {
        CmConnection connection = CmConnection.calling(this, path.dlid(), service, handler);
        connection.prepare(qp, parameters, path.pkey());
        connection.request(path, null);
        return connection;
    }

    @Override
    public IbConnection connect(
            PathRecord path, int service, int qpNumber, ConnectionParameters parameters, CmHandler handler) {
        CmConnection connection = CmConnection.calling(this, path.dlid(), service, handler);
        connection.prepare(qpNumber, parameters);
        connection.request(path, null);
        return connection;
    }

    @Override
    public Connection connectBeforehand(
            IbDevice peer,
            PathRecord path,
            int service,
            QueuePair qp,
            ConnectionParameters parameters,
            CmHandler handler) {
        CmConnection connection = CmConnection.calling(this, path.dlid(), service, handler);
        connection.prepare(qp, parameters, path.pkey());
        connection.request(path, peer.port());
        return connection;
    }

    /** The ACK time-out that a QP gets which is connected to this port over a path. */
    public long ackTimeoutPs(PathRecord path) {
        return Time.ofExponent(Terms.ackTimeout(ackDelay, path.packetLife()));
    }

    Optional<CmListener> listenerOf(int service) {
        return ports.listenerOf(service);
    }

    int drawPsn() {
        return random.nextInt(PSNS);
    }

    int firstPkey() {
        return pkeys().findFirst().orElse(Subnet.DEFAULT_PKEY);
    }

    /** The way back along a caller's path, with this port's own membership of its partition. */
    PathRecord reverse(PathRecord path) {
        int pkey = pkeys().filter(own -> (own | FULL_MEMBER) == (path.pkey() | FULL_MEMBER))
                .max()
                .orElse(path.pkey());
        return new PathRecord(
                path.dlid(), path.slid(), path.mtuBytes(), path.rateGbps(), path.sl(), pkey, path.packetLife());
    }

    /** Runs a call of any thread's on the host loop. */
    void command(Runnable action) {
        kernel.command(kernel.hostLoop(), action);
    }

    <T> T query(Supplier<T> question) {
        return kernel.query(kernel.hostLoop(), question);
    }

    /** The same for a close, for which a cluster that has ended leaves nothing to do. */
    void release(Runnable action) {
        kernel.callers().unlessClosed(() -> command(action));
    }

    private IntStream pkeys() {
        return device.host().sa().pkeys(device.port()).stream().mapToInt(Integer::intValue);
    }
}
