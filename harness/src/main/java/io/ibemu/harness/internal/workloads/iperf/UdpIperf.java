package io.ibemu.harness.internal.workloads.iperf;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.ip.IpHosts;
import io.ibemu.harness.internal.workloads.latency.LatencyRecorder;
import io.ibemu.harness.internal.workloads.skipping.Count;
import io.ibemu.ipoib.kapi.net.DatagramSocket;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.ipoib.kapi.net.TcpConnection;
import java.util.List;

/** iperf3 over UDP. Its latency runs from a write to the return of the receiver's read. */
final class UdpIperf extends Iperf {
    /** After the last write, what has not come once the receivers have been quiet for this and a round trip is lost. */
    private static final long QUIET_PS = 10 * Time.MILLISECOND;

    /** More than the rings and the transmit queue hold at their usual sizes. */
    private static final int QUEUED_DATAGRAMS = 1024;

    private final LatencyRecorder latency = new LatencyRecorder();
    private final Timer quiet = newTimer(this::concludeIfQuiet);
    private long longestHandshakePs;
    private long sentDatagrams;
    private long bytesAtLastLook;

    UdpIperf(WorkloadContext context, IperfOptions options, IpHosts hosts) {
        super(context, options, hosts);
    }

    /** A TCP connection comes first, as iperf3's control connection does, so that the look-ups are done. */
    @Override
    Writer open(Transfer transfer, Runnable onReady) {
        TcpConnection.End writer = end(transfer, true, TcpConnection.Options.NONE);
        TcpConnection.End reader = end(transfer, false, TcpConnection.Options.NONE);
        long askedPs = nowPs();
        Runnable onConnected = () -> {
            longestHandshakePs = Math.max(longestHandshakePs, nowPs() - askedPs);
            onReady.run();
        };
        connect(writer, reader, options.port, 1, onConnected, bytes -> {});
        return new Datagrams(transfer, writer, reader);
    }

    @Override
    Bundle bundle(List<Transfer> together) {
        return new Sockets(together);
    }

    /** Without {@code -l}, iperf3 takes the segment size of its control connection, the smaller of the two ends'. */
    @Override
    int blockBytes(Transfer transfer) {
        NetInterface near = transfer.route.from().net();
        NetInterface far = transfer.route.to().net();
        if (options.lengthBytes == 0) {
            return Math.min(near.segmentBytesTo(far), far.segmentBytesTo(near));
        }
        if (!options.mayFragment) {
            transfer.route.whyTooLong(options.lengthBytes).ifPresent(this::fail);
        }
        return options.lengthBytes;
    }

    @Override
    void testOver() {
        bytesAtLastLook = deliveredBytes();
        quiet.setAfter(QUIET_PS + longestHandshakePs);
    }

    private void concludeIfQuiet() {
        if (deliveredBytes() > bytesAtLastLook) {
            testOver();
            return;
        }
        report(new Row(rowBytes(), latency.count(), summedGbps(Client::receivedBytes), latency.summary())
                .with("sent_gbps", summedGbps(client -> client.sentBytes))
                .with("lost_percent", 100.0 * (sentDatagrams - latency.count()) / Math.max(1, sentDatagrams)));
    }

    private final class Datagrams extends Writer implements DatagramSocket.User {
        private final DatagramSocket socket;
        private final Count arrived = new Count();

        /** Told by gaps in the numbers, so that one which is on its way is not taken for lost. */
        private final Count lost = new Count();

        private long written;
        private long lastStamp;

        Datagrams(Transfer transfer, TcpConnection.End writer, TcpConnection.End reader) {
            super(transfer);
            // Linux doubles the size that a program asks for.
            int bufferBytes = options.windowBytes == 0 ? DatagramSocket.DEFAULT_BUFFER_BYTES : 2 * options.windowBytes;
            int port = writer.net().nextPort();
            socket = keep(writer.net().openUdp(writer.cpu(), port, reader.net(), options.port, bufferBytes, this));
            keep(reader.net().openUdp(reader.cpu(), options.port, writer.net(), port, bufferBytes, this));
        }

        @Override
        long room() {
            return isDone() ? 1 : 0;
        }

        @Override
        void write(long count) {
            countWrites(1);
            socket.send(transfer.blockBytes, Stamp.of(playedPs(), ++written, isMeasuring()));
        }

        @Override
        long queuedBlocks() {
            return QUEUED_DATAGRAMS;
        }

        @Override
        void mark() {
            super.mark();
            arrived.mark();
            lost.mark();
        }

        @Override
        void credit(long count, double weight) {
            countWrites(count);
            if (isMeasuring()) {
                double lostShare = (double) lost.inSample() / (double) (lost.inSample() + arrived.inSample());
                long arrivals = count - Math.round(lostShare * (double) count);
                latency.credit(arrivals);
                transfer.receivedBytes += arrivals * transfer.blockBytes;
            }
        }

        /** What is on its way still counts. */
        @Override
        void stop() {}

        @Override
        public void sent() {
            advanced(this, 1);
        }

        @Override
        public void received(int bytes, long stamp) {
            delivered(bytes);
            transfer.lastArrivalPs = transfer.client.nowPs(context.clock());
            arrived.add(1);
            lost.add(Stamp.between(lastStamp, stamp));
            lastStamp = stamp;
            if (Stamp.counts(stamp)) {
                latency.record(Stamp.agePs(stamp, playedPs()));
                transfer.receivedBytes += bytes;
            } else {
                latency.watch(Stamp.agePs(stamp, playedPs()));
            }
        }

        private void countWrites(long count) {
            if (isMeasuring()) {
                transfer.client.sentBytes += count * transfer.blockBytes;
                sentDatagrams += count;
            }
        }
    }

    /** A queue that fills slowly shows in their latency. */
    private final class Sockets extends Bundle {
        Sockets(List<Transfer> together) {
            super(UdpIperf.this, together);
        }

        /** Where nothing arrives, a driver may be waiting to try again, and its timers stand still in a skip. */
        @Override
        boolean areStreamsSettled(long samplePs) {
            return streams.stream().allMatch(stream -> ((Datagrams) stream).arrived.inSample() > 0);
        }

        @Override
        protected List<LatencyRecorder> recorders() {
            return List.of(latency);
        }

        @Override
        protected long timeoutPs() {
            return 0;
        }
    }
}
