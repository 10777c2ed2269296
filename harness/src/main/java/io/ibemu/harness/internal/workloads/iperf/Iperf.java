package io.ibemu.harness.internal.workloads.iperf;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.input.HostList;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.ip.IpWorkload;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.ipoib.kapi.net.TcpConnection;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What iperf3's TCP and UDP tests share. Each client opens its streams one after another, and the clock starts when all
 * are open. Writes are paced once a millisecond, as by iperf3's timer.
 */
abstract class Iperf extends IpWorkload {
    private static final long TICK_PS = Time.MILLISECOND;

    /** A test is cut short once its data has filled this many packets, or this many per stream if that is more. */
    private static final long SAMPLE_PACKETS = 1_000_000;

    private static final long SAMPLE_PACKETS_PER_STREAM = 4000;

    /** A test too slow to fill those ends after this. */
    private static final long LONGEST_SAMPLE_PS = 600 * Time.SECOND;

    private static final int MAX_STREAMS = 1 << 16;

    /** One stream of one client. */
    abstract static class Stream {
        /** What the program has been allowed to write so far. */
        long allowedBytes;

        /** The length of its writes. */
        abstract int blockBytes();

        /** Lets the program write so much more. */
        abstract void allow(long bytes);
    }

    final IperfOptions options;

    private final List<Route> routes;

    private final Set<NetInterface> senders = new LinkedHashSet<>();
    private final List<Stream> streams = new ArrayList<>();
    private final Timer tick = newTimer(this::tick);
    private int clientsReady;
    private boolean running;
    private long startPs;
    private long packetsAtStart;
    private double sampled;

    Iperf(WorkloadContext context, IperfOptions options, HostList.Pairs hosts) {
        super(context);
        this.options = options;

        routes = routes(hosts).stream()
                .flatMap(route -> directions(route).stream())
                .toList();
        routes.forEach(route -> senders.add(route.from().net()));
        if ((long) routes.size() * options.streams > MAX_STREAMS) {
            throw new InputException(
                    options.origin, "a workload has at most " + MAX_STREAMS + " streams; lower -P, or use fewer hosts");
        }
    }

    /** Opens one stream, and calls back when it is ready. */
    abstract Stream open(Route route, Runnable onReady);

    /** Ends the test, which has run for so long. */
    abstract void report(long elapsedPs);

    @Override
    protected final void begin() {
        for (Route route : routes) {
            use(route);
            openStreams(route, options.streams);
        }
    }

    @Override
    public final double progress() {
        if (!running) {
            return 0;
        }
        return Math.max(
                sampled,
                options.totalBytes > 0
                        ? (double) deliveredBytes() / totalBytes()
                        : (double) (nowPs() - startPs) / limitPs());
    }

    @Override
    public final String waitingFor() {
        return running
                ? "the test was still running"
                : (routes.size() - clientsReady) + " of " + routes.size() + " clients have not connected";
    }

    /** With {@code -n}, all that the streams are to write. */
    final long totalBytes() {
        return bytesPerStream() * streams.size();
    }

    /** The length of the first stream's writes. */
    final int blockBytes() {
        return streams.get(0).blockBytes();
    }

    final void endTest() {
        if (running) {
            running = false;
            tick.cancel();
            report(nowPs() - startPs);
        }
    }

    /** A program for one stream's end. */
    final TcpConnection.End end(Station station, Cpu cpu) {
        return new TcpConnection.End(station.net(), cpu, options.applyTo(station.tcp()));
    }

    private List<Route> directions(Route route) {
        Route back = new Route(route.to(), route.from());
        return options.bothWays ? List.of(route, back) : List.of(options.reverse ? back : route);
    }

    private long bytesPerStream() {
        return options.totalBytes > 0
                ? (options.totalBytes - 1) / options.streams + 1
                : Long.MAX_VALUE / 2 / MAX_STREAMS;
    }

    private long limitPs() {
        return Math.min(options.samplePs > 0 ? options.samplePs : LONGEST_SAMPLE_PS, options.durationPs);
    }

    private void openStreams(Route route, int left) {
        if (left > 0) {
            streams.add(open(route, () -> openStreams(route, left - 1)));
        } else if (++clientsReady == routes.size()) {
            running = true;
            startPs = nowPs();
            packetsAtStart = packetsSent();
            pace();
        }
    }

    private long packetsSent() {
        long packets = 0;
        for (NetInterface net : senders) {
            packets += net.sentPackets();
        }
        return packets;
    }

    private void tick() {
        long elapsedPs = nowPs() - startPs;
        if (options.samplePs == 0) {
            sampled = (double) (packetsSent() - packetsAtStart)
                    / Math.max(SAMPLE_PACKETS, SAMPLE_PACKETS_PER_STREAM * streams.size());
        }
        if (elapsedPs < limitPs() && sampled < 1) {
            pace();
            return;
        }
        if (elapsedPs < options.durationPs) {
            context.notes()
                    .add(
                            options.origin,
                            "workload " + name() + " is shortened to a steady sample of "
                                    + Quantities.formatPicos((double) elapsedPs) + "; its key 'sample' sets that time");
        }
        endTest();
    }

    /** A stream may start another write whenever it is not ahead of its rate. */
    private void pace() {
        long elapsedPs = nowPs() - startPs;
        double dueBytes = options.bitsPerSecond == 0
                ? Double.POSITIVE_INFINITY
                : options.bitsPerSecond / Byte.SIZE * elapsedPs / Time.SECOND;
        for (int i = 0; i < streams.size(); i++) {
            Stream stream = streams.get(i);
            double wholeBlocksBytes = (Math.floor(dueBytes / stream.blockBytes()) + 1) * stream.blockBytes();
            long moreBytes = Math.min(bytesPerStream(), (long) wholeBlocksBytes) - stream.allowedBytes;
            if (moreBytes > 0) {
                stream.allowedBytes += moreBytes;
                stream.allow(moreBytes);
            }
        }
        tick.setAfter(Math.min(TICK_PS, Math.max(0, limitPs() - elapsedPs)));
    }
}
