package io.ibemu.harness.internal.workloads.iperf;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.ip.IpHosts;
import io.ibemu.harness.internal.workloads.latency.LatencyRecorder;
import io.ibemu.ipoib.kapi.net.DatagramSocket;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.ipoib.kapi.net.TcpConnection;

/** iperf3 over UDP. Its latency runs from a write to the return of the receiver's read. */
final class UdpIperf extends Iperf {
    /** After the last write, what has not come once the receivers have been quiet for this and a round trip is lost. */
    private static final long QUIET_PS = 10 * Time.MILLISECOND;

    /** The mark of a datagram that is written in the omitted time. The others carry the time of their write. */
    private static final long OMITTED = -1;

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
    Transfer.Stream open(Transfer transfer, Runnable onReady) {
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

    private final class Datagrams extends Transfer.Stream implements DatagramSocket.User {
        private final Transfer transfer;
        private final DatagramSocket socket;
        private boolean inCall;

        Datagrams(Transfer transfer, TcpConnection.End writer, TcpConnection.End reader) {
            this.transfer = transfer;
            // Linux doubles the size that a program asks for.
            int bufferBytes = options.windowBytes == 0 ? DatagramSocket.DEFAULT_BUFFER_BYTES : 2 * options.windowBytes;
            int port = writer.net().nextPort();
            socket = keep(writer.net().openUdp(writer.cpu(), port, reader.net(), options.port, bufferBytes, this));
            keep(reader.net().openUdp(reader.cpu(), options.port, writer.net(), port, bufferBytes, this));
        }

        @Override
        long room() {
            return inCall ? 0 : 1;
        }

        @Override
        void write(long count) {
            inCall = true;
            if (isMeasuring()) {
                transfer.client.sentBytes += transfer.blockBytes;
                sentDatagrams++;
            }
            socket.send(transfer.blockBytes, isMeasuring() ? nowPs() : OMITTED);
        }

        @Override
        boolean isDone() {
            return !inCall;
        }

        /** What is on its way still counts. */
        @Override
        void stop() {}

        @Override
        public void sent() {
            inCall = false;
            advanced(transfer, this);
        }

        @Override
        public void received(int bytes, long writtenPs) {
            delivered(bytes);
            transfer.lastArrivalPs = nowPs();
            if (writtenPs != OMITTED) {
                latency.record(nowPs() - writtenPs);
                transfer.receivedBytes += bytes;
            }
        }
    }
}
