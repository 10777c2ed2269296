package io.ibemu.harness.internal.workloads.iperf;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.harness.internal.input.HostList;
import io.ibemu.harness.internal.workloads.LatencyRecorder;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.ipoib.kapi.net.DatagramSocket;
import io.ibemu.ipoib.kapi.net.NetInterface;

/** iperf3 over UDP. Its latency runs from a client's write to the return of the server's read. */
final class UdpIperf extends Iperf {
    /** After the last write, what has not come once the servers have been quiet for this long is lost. */
    private static final long QUIET_PS = 10 * Time.MILLISECOND;

    private final LatencyRecorder latency = new LatencyRecorder();
    private final Timer quiet = newTimer(this::concludeIfQuiet);
    private boolean writing = true;
    private long sentDatagrams;
    private long sentBytes;
    private long testPs;
    private long bytesInTime;
    private long bytesAtLastLook;

    UdpIperf(WorkloadContext context, IperfOptions options, HostList.Pairs hosts) {
        super(context, options, hosts);
    }

    /** A TCP connection comes first, as iperf3's control connection does, so that the look-ups are done. */
    @Override
    Stream open(Route route, Runnable onReady) {
        Cpu writerCpu = route.from().net().nextCpu();
        Cpu readerCpu = route.to().net().nextCpu();
        connect(end(route.from(), writerCpu), end(route.to(), readerCpu), options.port, 1, onReady, bytes -> {});
        return new Writer(route, writerCpu, readerCpu);
    }

    @Override
    void report(long elapsedPs) {
        writing = false;
        testPs = elapsedPs;
        bytesInTime = deliveredBytes();
        bytesAtLastLook = bytesInTime;
        quiet.setAfter(QUIET_PS);
    }

    private void concludeIfQuiet() {
        if (deliveredBytes() > bytesAtLastLook) {
            bytesAtLastLook = deliveredBytes();
            quiet.setAfter(QUIET_PS);
            return;
        }
        conclude(new Row(blockBytes(), latency.count(), gbps((double) bytesInTime, testPs), latency.summary())
                .with("sent_gbps", gbps((double) sentBytes, testPs))
                .with("lost_percent", 100.0 * (sentDatagrams - latency.count()) / Math.max(1, sentDatagrams)));
    }

    private final class Writer extends Stream implements DatagramSocket.User {
        private final Route route;

        private final DatagramSocket socket;
        private long writtenBytes;
        private boolean inCall;

        Writer(Route route, Cpu writerCpu, Cpu readerCpu) {
            this.route = route;

            // Linux doubles the size that a program asks for.
            int bufferBytes = options.windowBytes == 0 ? DatagramSocket.DEFAULT_BUFFER_BYTES : 2 * options.windowBytes;
            NetInterface near = route.from().net();
            NetInterface far = route.to().net();
            int port = near.nextPort();
            socket = keep(near.openUdp(writerCpu, port, far, options.port, bufferBytes, this));
            keep(far.openUdp(readerCpu, options.port, near, port, bufferBytes, this));
        }

        /** Without {@code -l}, iperf3 takes the segment size of its control connection. */
        @Override
        int blockBytes() {
            return options.lengthBytes > 0
                    ? options.lengthBytes
                    : route.from().net().segmentBytesTo(route.to().net());
        }

        @Override
        void allow(long bytes) {
            write();
        }

        @Override
        public void sent() {
            inCall = false;
            if (options.totalBytes > 0 && writtenBytes >= allowedBytes && allWritten()) {
                endTest();
            }
            write();
        }

        @Override
        public void received(int bytes, long writtenPs) {
            latency.record(nowPs() - writtenPs);
            delivered(bytes);
        }

        private boolean allWritten() {
            return sentBytes >= totalBytes();
        }

        private void write() {
            if (inCall || !writing || writtenBytes >= allowedBytes) {
                return;
            }
            int bytes = blockBytes();
            socket.send(bytes, nowPs());
            inCall = true;
            writtenBytes += bytes;
            sentBytes += bytes;
            sentDatagrams++;
        }
    }
}
