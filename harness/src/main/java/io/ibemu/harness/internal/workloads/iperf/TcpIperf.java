package io.ibemu.harness.internal.workloads.iperf;

import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.ip.Connection;
import io.ibemu.harness.internal.workloads.ip.IpHosts;
import io.ibemu.ipoib.kapi.net.TcpConnection;
import java.util.List;

/** iperf3 over TCP, with a thread for each stream at each end. It reports what the receivers have read. */
final class TcpIperf extends Iperf {
    /** Linux's socket buffers hold twice the window, and no writer is held back by less than this. */
    private static final long MIN_BACKLOG_BYTES = 128 << 10;

    TcpIperf(WorkloadContext context, IperfOptions options, IpHosts hosts) {
        super(context, options, hosts);
    }

    @Override
    Writer open(Transfer transfer, Runnable onReady) {
        return new Stream(transfer, onReady);
    }

    @Override
    Bundle bundle(List<Transfer> together) {
        return new Connections(together);
    }

    @Override
    void testOver() {
        long bytes = clients.stream().mapToLong(Client::receivedBytes).sum();
        report(withRecoveries(new Row(rowBytes(), bytes / rowBytes(), summedGbps(Client::receivedBytes), null)));
    }

    private final class Stream extends Writer {
        private final Connection connection;

        /** How far the writer may be ahead of the reader. */
        private final long backlogBlocks;

        private final long windowBlocks;

        /** What has been read of the next write. */
        private int readBytes;

        Stream(Transfer transfer, Runnable onReady) {
            super(transfer);
            TcpConnection.End writer = end(transfer, true, options.writer);
            TcpConnection.End reader = end(transfer, false, options.reader);
            backlogBlocks = (2L * reader.settings().windowBytes() + MIN_BACKLOG_BYTES) / options.lengthBytes + 2;
            windowBlocks = Math.max(1, reader.settings().windowBytes() / options.lengthBytes);
            connection = connect(writer, reader, options.port, options.lengthBytes, onReady, this::received);
        }

        @Override
        long room() {
            return backlogBlocks - (blocks - done.get());
        }

        @Override
        void write(long count) {
            connection.write(count * options.lengthBytes);
        }

        @Override
        long queuedBlocks() {
            return windowBlocks;
        }

        @Override
        void mark() {
            super.mark();
            connection.mark();
        }

        @Override
        void credit(long count, double weight) {
            transfer.receivedBytes += count * options.lengthBytes;
            connection.repeat(weight);
        }

        @Override
        void stop() {
            connection.close();
        }

        private void received(int bytes) {
            delivered(bytes);
            transfer.receivedBytes += bytes;
            transfer.lastArrivalPs = nowPs();
            int whole = (readBytes + bytes) / options.lengthBytes;
            readBytes = (readBytes + bytes) % options.lengthBytes;
            advanced(this, whole);
        }
    }

    private final class Connections extends Bundle {
        private final List<Connection> connections =
                streams.stream().map(stream -> ((Stream) stream).connection).toList();

        Connections(List<Transfer> together) {
            super(TcpIperf.this, together);
        }

        /** While one waits for a time-out, the others take up most of its share. */
        @Override
        boolean areStreamsSettled(long samplePs) {
            return Connection.areSettled(connections, samplePs, 1 / Math.pow(connections.size(), 2));
        }

        @Override
        protected long timeoutPs() {
            return connections.get(0).timeoutPs();
        }
    }
}
