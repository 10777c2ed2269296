package io.ibemu.harness.internal.workloads.iperf;

import io.ibemu.harness.internal.input.HostList;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.ipoib.kapi.net.TcpConnection;

/** iperf3 over TCP, with a thread for each stream at each end. It reports what the servers have read. */
final class TcpIperf extends Iperf {
    TcpIperf(WorkloadContext context, IperfOptions options, HostList.Pairs hosts) {
        super(context, options, hosts);
    }

    @Override
    Stream open(Route route, Runnable onReady) {
        TcpConnection connection = connect(
                end(route.from(), route.from().net().nextCpu()),
                end(route.to(), route.to().net().nextCpu()),
                options.port,
                options.lengthBytes,
                onReady,
                this::received);
        return new Stream() {
            @Override
            int blockBytes() {
                return options.lengthBytes;
            }

            @Override
            void allow(long bytes) {
                connection.write(bytes);
            }
        };
    }

    @Override
    void report(long elapsedPs) {
        conclude(withRecoveries(new Row(
                blockBytes(), deliveredBytes() / blockBytes(), gbps((double) deliveredBytes(), elapsedPs), null)));
    }

    private void received(int bytes) {
        delivered(bytes);
        if (deliveredBytes() == totalBytes()) {
            endTest();
        }
    }
}
