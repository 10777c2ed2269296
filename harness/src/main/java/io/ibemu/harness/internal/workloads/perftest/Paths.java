package io.ibemu.harness.internal.workloads.perftest;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Service;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.cm.ConnectionEvent;
import io.ibemu.verbs.cm.ConnectionParameters;
import io.ibemu.verbs.cm.Listener;
import io.ibemu.verbs.kapi.CmModule;
import io.ibemu.verbs.kapi.cm.CmHandler;
import io.ibemu.verbs.kapi.cm.IbCm;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbQp;
import io.ibemu.verbs.kapi.device.PathChoice;
import io.ibemu.verbs.kapi.device.QpAttributes;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;

/**
 * How perftest connects its QPs. With {@code -R}, rdma_cm does so from a PathRecord. Without it the two sides swap their
 * LIDs and MTUs, and the rest comes from the command line.
 */
final class Paths {
    private static final int QKEY = 0x11111111;

    /** The MTUs that verbs can name. Omni-Path's larger ones come only with a PathRecord. */
    private static final List<Integer> MTUS = List.of(256, 512, 1024, 2048, 4096);

    private static final int LARGEST_NAMED_MTU_BYTES = 4096;

    private static final int USUAL_PORT = 18_515;

    private static final List<String> REPLACED_BY_RDMA_CM = List.of("-m", "-S", "--pkey_index", "--dlid", "-x");

    private final Origin origin;
    private final boolean rdmaCm;
    private final int sl;
    private final int serverPort;
    private final int typeOfService;
    private final int pkeyIndex;
    private final boolean global;
    private final int maxReads;
    private final double staticGbps;
    final QueuePair.Retries retries;

    /** As {@code -m} asks; 0 to leave it to the adapter. */
    private final int mtuBytes;

    /** As {@code --dlid} asks; 0 for the server's base LID. */
    private final int dlid;

    Paths(CommandLine line, double staticGbps) {
        this.staticGbps = staticGbps;
        origin = line.origin();
        rdmaCm = line.has("-R");
        line.allowOnlyIf(rdmaCm, "-T", "with -R");
        line.allowOnlyIf(!rdmaCm, "-O", "without -R");
        line.allowOnlyIf(line.fetches(), "-o", "in read tests and atomic tests");
        line.refuseIf(
                !line.arguments.string("--force-link", "IB").equals("IB"),
                "the link layer here is IB; remove --force-link");
        sl = line.count("-S", 0, 0, PortQos.SLS - 1);
        serverPort = rdmaCm ? line.count("-p", USUAL_PORT, 1, 0xFFFF) : USUAL_PORT;
        typeOfService = line.count("-T", 0, 0, 0xFF);
        pkeyIndex = line.count("--pkey_index", 0, 0, 127);
        dlid = line.count("--dlid", 0, 0, Subnet.FIRST_MULTICAST_LID - 1);
        global = line.count("-x", -1, 0, 64) >= 0 && !rdmaCm;
        mtuBytes = rdmaCm ? 0 : askedMtuBytes(line);
        maxReads = maxReads(line);
        retries = retries(line);
        for (String option : REPLACED_BY_RDMA_CM) {
            if (rdmaCm && line.has(option)) {
                line.note(option + " has no effect with -R, as in perftest: the QPs follow the PathRecord");
            }
        }
    }

    /** The MTU that the sides agree on, which also bounds a datagram. */
    int agreedMtuBytes(IbDevice client, IbDevice server) {
        return Math.min(ownMtuBytes(client), ownMtuBytes(server));
    }

    /** Refuses a {@code --dlid} at which the server would not answer. */
    void checkDlid(IbDevice server, WorkloadContext context) {
        int lastLid = server.lid() + (1 << context.testbed().wire().subnet().lmc(server.port())) - 1;
        if (!rdmaCm && dlid != 0 && (dlid < server.lid() || dlid > lastLid)) {
            throw new InputException(
                    origin,
                    "--dlid " + dlid + " does not reach " + server.name() + "; give "
                            + (lastLid == server.lid() ? "its LID, " : "one of its LIDs, " + server.lid() + " to ")
                            + lastLid);
        }
    }

    /** Takes the QPs of two sides to RTS, and returns their MTU. A UD QP has no path, and so keeps that of the ports. */
    int connect(Side client, Side server, QueuePair.Type type) {
        if (rdmaCm && type == QueuePair.Type.RC) {
            return connectByManager(client, server);
        }
        PathChoice own = new PathChoice(sl, agreedMtuBytes(client.device(), server.device()), pkeyIndex, retries);
        PathRecord there = rdmaCm ? resolve(client, server, type) : own.path(client.device(), server.device());
        // Only the client asks, and the server answers over the same path.
        PathRecord back = rdmaCm
                ? PathChoice.of(there.sl(), there.mtuBytes())
                        .path(server.device(), client.device())
                        .withRateGbps(there.rateGbps())
                : own.path(server.device(), client.device());
        int commonMtuBytes = Math.min(Math.min(there.mtuBytes(), back.mtuBytes()), IbCm.LARGEST_QP_MTU_BYTES);
        open(client, server, with(there, rdmaCm || dlid == 0 ? there.dlid() : dlid, commonMtuBytes), type);
        open(server, client, with(back, back.dlid(), commonMtuBytes), type);
        return type == QueuePair.Type.UD ? agreedMtuBytes(client.device(), server.device()) : commonMtuBytes;
    }

    /** perftest gives rdma_cm its {@code -u}, and {@code --retry_count} for both kinds of retry. Its port shapes only the path. */
    private int connectByManager(Side client, Side server) {
        ConnectionParameters parameters = ConnectionParameters.DEFAULT
                .withReads(maxReads, maxReads)
                .withRetries(retries.retryCount(), retries.rnrRetry())
                .withAckTimeout(retries.timeout());
        PathRecord path = resolve(client, server, QueuePair.Type.RC);
        Iterator<IbQp> unconnected = List.of(server.qps).iterator();
        CmHandler acceptor = event -> {
            if (event.type() == ConnectionEvent.Type.CONNECT_REQUEST) {
                event.connection().accept(unconnected.next(), parameters);
            }
        };
        Listener listener = CmModule.of(server.device()).listen(USUAL_PORT, acceptor);
        IbCm manager = CmModule.of(client.device());
        for (IbQp qp : client.qps) {
            manager.connectBeforehand(server.device(), path, USUAL_PORT, qp, parameters, event -> {});
        }
        listener.close();
        client.meet(server, path, QKEY);
        server.meet(client, path, QKEY);
        return Math.min(path.mtuBytes(), IbCm.LARGEST_QP_MTU_BYTES);
    }

    private PathRecord resolve(Side client, Side server, QueuePair.Type type) {
        int space = type == QueuePair.Type.UD ? Service.UDP_SPACE : Service.TCP_SPACE;
        return PathChoice.DEFAULT.path(
                client.device(), server.device(), Service.of(space, serverPort, OptionalInt.of(typeOfService)));
    }

    private void open(Side near, Side far, PathRecord path, QueuePair.Type type) {
        boolean slowerPath =
                rdmaCm && path.rateGbps() < near.device().port().rate().nominalGbps();
        QpAttributes attributes = new QpAttributes(maxReads, slowerPath ? path.rateGbps() : staticGbps, global);
        for (int index = 0; index < near.qps.length; index++) {
            near.qps[index].set(attributes);
            if (type != QueuePair.Type.UD) {
                near.qps[index].connect(path, far.qps[index].number(), retries);
            } else {
                near.qps[index].toInit(path.pkey(), QKEY);
                near.qps[index].toReadyToReceive();
                near.qps[index].toReadyToSend(0);
            }
        }
        near.meet(far, path, QKEY);
    }

    private int ownMtuBytes(IbDevice device) {
        Port port = device.port();
        int activeBytes = Math.min(port.mtuCapBytes(), port.peer().mtuCapBytes());
        return Math.min(activeBytes, mtuBytes == 0 ? DeviceDefaults.of(device).mtuBytes() : mtuBytes);
    }

    private static PathRecord with(PathRecord path, int toLid, int bytes) {
        return new PathRecord(path.slid(), toLid, bytes, path.rateGbps(), path.sl(), path.pkey(), path.packetLife());
    }

    private static int askedMtuBytes(CommandLine line) {
        int bytes = line.count("-m", 0, 0, Integer.MAX_VALUE);
        if (bytes == 0 || MTUS.contains(bytes)) {
            return bytes;
        }
        line.note("-m takes 256, 512, 1024, 2048 or 4096; for " + bytes + ", perftest uses the ports' active MTU");
        return LARGEST_NAMED_MTU_BYTES;
    }

    private static int maxReads(CommandLine line) {
        int reads = line.count("-o", 0, 0, Integer.MAX_VALUE);
        if (reads > QpAttributes.MAX_READS) {
            line.note("-o is cut to the adapter's " + QpAttributes.MAX_READS + " reads in flight, as in perftest");
        }
        return reads == 0 ? QpAttributes.MAX_READS : Math.min(reads, QpAttributes.MAX_READS);
    }

    private static QueuePair.Retries retries(CommandLine line) {
        QueuePair.Retries usual = QueuePair.Retries.DEFAULT;
        int count = line.count("--retry_count", usual.retryCount(), 0, 7);
        if (count != usual.retryCount() && !line.has("-R")) {
            line.note("--retry_count has no effect without -R, as in perftest: the QPs retry 7 times");
            count = usual.retryCount();
        }
        return new QueuePair.Retries(line.count("-u", usual.timeout(), 0, 31), count, count, usual.minRnrTimer());
    }
}
