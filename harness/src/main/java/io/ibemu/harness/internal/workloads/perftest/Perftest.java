package io.ibemu.harness.internal.workloads.perftest;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.ring.Ring;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.harness.internal.workloads.LatencyRecorder;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayList;
import java.util.List;

/** One perftest program on every pair of hosts. The pairs go through the sizes together, and share one row for each. */
final class Perftest extends Workload {

    private static final int QKEY = 0x11111111;
    private static final long MAX_CONNECTIONS = 1 << 20;
    private static final long MAX_POSTED = 1 << 25;

    final PerftestOptions options;
    final LatencyRecorder latency = new LatencyRecorder();
    private final List<WorkloadContext.Pair> pairs;
    private final List<Side> sides = new ArrayList<>();
    private List<Integer> sizes;
    private int mtuBytes = Integer.MAX_VALUE;
    private int sizeIndex;
    private int senders;
    private int running;
    private long startPs;
    private long messages;
    private double slowestGbps;
    private double fastestGbps;

    Perftest(WorkloadContext context, PerftestOptions options, List<WorkloadContext.Pair> pairs) {
        super(context);
        this.options = options;
        sizes = options.sizes;
        this.pairs = pairs;
        if ((long) options.qps * Math.max(options.txDepth, options.rxDepth) > Ring.MAX_CAPACITY / 2) {
            throw new InputException(
                    options.origin,
                    "so many QPs of that depth need a CQ of more than " + Ring.MAX_CAPACITY
                            + " entries; lower -q, -t or -r");
        }
        long connections = (long) pairs.size() * options.qps;
        long posted = connections * (options.txDepth + (options.operation == Operation.SEND ? options.rxDepth : 0));
        if (connections > MAX_CONNECTIONS || posted > MAX_POSTED) {
            throw new InputException(
                    options.origin,
                    "all clients together have " + connections + " QPs and " + posted
                            + " work requests, and the limits are " + MAX_CONNECTIONS + " and " + MAX_POSTED
                            + "; lower -q, -t or -r");
        }
    }

    @Override
    public void start() {
        for (WorkloadContext.Pair pair : pairs) {
            Side client = newSide(pair.client(), true);
            Side server = newSide(pair.server(), false);
            connect(client, server);
            if (client.isMeasured()) {
                declareFlow(client, server);
            }
            if (server.isMeasured()) {
                declareFlow(server, client);
            }
        }
        if (options.type == QueuePair.Type.UD) {
            fitSizesToMtu();
        }
        startSize();
    }

    @Override
    public double progress() {
        double done = options.isTimed()
                ? (double) (nowPs() - startPs) / options.durationPs
                : (double) messages / Math.max(1, options.iterations * options.qps * senders);
        return (sizeIndex + Math.min(1, done)) / sizes.size();
    }

    @Override
    public String waitingFor() {
        return running + " of " + senders + " senders have not finished, after " + messages + " messages of "
                + sizeBytes() + " bytes"
                + (options.type == QueuePair.Type.UD ? "; a lost datagram is never sent again" : "");
    }

    @Override
    public boolean measuresLatency() {
        return options.latency;
    }

    int sizeBytes() {
        return sizes.get(Math.min(sizeIndex, sizes.size() - 1));
    }

    /** Whether a QP that has started so many messages of this size should start another. */
    boolean wantsMore(long started) {
        return options.isTimed()
                ? started == 0 || nowPs() - startPs < options.durationPs
                : started < options.iterations;
    }

    void count(long completed) {
        messages += completed;
        delivered(completed * sizeBytes());
    }

    /** A sender has completed all its messages of this size. */
    void senderDone(long sent) {
        double senderGbps = gbps((double) sent * sizeBytes(), nowPs() - startPs);
        slowestGbps = Math.min(slowestGbps, senderGbps);
        fastestGbps = Math.max(fastestGbps, senderGbps);
        if (--running > 0) {
            return;
        }
        long elapsedPs = nowPs() - startPs;
        if (options.type == QueuePair.Type.UD && !options.latency) {
            awaitLastDatagrams(elapsedPs, -1);
        } else {
            endSize(messages, elapsedPs);
        }
    }

    /** Datagrams complete when they leave, so the receivers are given time until no more arrive. */
    private void awaitLastDatagrams(long elapsedPs, long receivedBefore) {
        long received = sides.stream().mapToLong(Side::received).sum();
        if (received == messages || received == receivedBefore) {
            long lastPs = sides.stream().mapToLong(Side::lastReceivedPs).max().orElse(0);
            endSize(received, Math.max(elapsedPs, lastPs - startPs));
        } else {
            context.testbed()
                    .kernel()
                    .hostLoop()
                    .after(Time.MILLISECOND, () -> awaitLastDatagrams(elapsedPs, received));
        }
    }

    private void endSize(long arrived, long elapsedPs) {
        Row row = new Row(sizeBytes(), arrived, gbps((double) arrived * sizeBytes(), elapsedPs), latency.summary());
        if (!options.latency) {
            row = row.with("mpps", elapsedPs == 0 ? 0 : (double) arrived * Time.MICROSECOND / elapsedPs);
            if (senders > 1) {
                row = row.with("slowest_gbps", slowestGbps).with("fastest_gbps", fastestGbps);
            }
        }
        row = row.with("mtu_bytes", mtuBytes);
        addRow(arrived == messages ? row : row.with("lost", (double) (messages - arrived)));
        if (++sizeIndex == sizes.size()) {
            finish();
        } else {
            startSize();
        }
    }

    private void startSize() {
        startPs = nowPs();
        messages = 0;
        running = senders;
        slowestGbps = Double.MAX_VALUE;
        fastestGbps = 0;
        latency.reset();
        sides.forEach(Side::startSize);
    }

    private Side newSide(IbDevice device, boolean client) {
        Side side = options.latency
                ? new LatencySide(this, device, client)
                : new BandwidthSide(this, device, client || options.bidirectional);
        sides.add(side);
        return side;
    }

    private void connect(Side client, Side server) {
        for (int qp = 0; qp < options.qps; qp++) {
            if (options.type == QueuePair.Type.RC) {
                mtuBytes = Math.min(
                        mtuBytes,
                        options.choice.connect(client.device(), client.qp(qp), server.device(), server.qp(qp)));
            } else {
                openDatagram(client, server, qp);
                openDatagram(server, client, qp);
            }
        }
        client.meet(server);
        server.meet(client);
    }

    private void openDatagram(Side near, Side far, int index) {
        PathRecord path = options.choice.path(near.device(), far.device());
        mtuBytes = Math.min(mtuBytes, path.mtuBytes());
        near.request.to(path, 0, QKEY);
        near.qp(index).toInit(path.pkey(), QKEY);
        near.qp(index).toReadyToReceive();
        near.qp(index).toReadyToSend(0);
    }

    private void declareFlow(Side requester, Side responder) {
        boolean pulls = options.operation == Operation.RDMA_READ;
        addFlow(
                (pulls ? responder : requester).device().port(),
                (pulls ? requester : responder).device().port());
        senders++;
    }

    private void fitSizesToMtu() {
        if (sizes.get(sizes.size() - 1) > mtuBytes) {
            context.notes().add(options.origin, "a datagram holds at most the MTU, so sizes stop at " + mtuBytes);
            sizes = sizes.stream()
                    .map(size -> Math.min(size, mtuBytes))
                    .distinct()
                    .toList();
        }
    }
}
