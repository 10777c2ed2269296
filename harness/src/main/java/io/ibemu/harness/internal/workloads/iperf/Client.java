package io.ibemu.harness.internal.workloads.iperf;

import io.ibemu.harness.internal.cluster.ledger.ScenarioClock;
import io.ibemu.harness.internal.workloads.ip.IpWorkload.Route;
import java.util.ArrayList;
import java.util.List;

/** One iperf3 client and its server. Each has a clock of its own, which stops when its own test is over. */
final class Client {
    final Route route;
    final List<Transfer> transfers = new ArrayList<>(2);
    boolean stopped;
    long sentBytes;

    private long stopPs;
    private long skippedByStopPs;

    Client(Route route, IperfOptions options) {
        this.route = route;
        if (!options.reverse) {
            transfers.add(new Transfer(this, route, true, options));
        }
        if (options.reverse || options.bothWays) {
            transfers.add(new Transfer(this, new Route(route.to(), route.from()), false, options));
        }
    }

    /** A datagram that is on its way at the stop comes no later for what others skip meanwhile. */
    long nowPs(ScenarioClock clock) {
        return stopped ? clock.playedPs() + skippedByStopPs : clock.nowPs();
    }

    void stop(ScenarioClock clock) {
        stopped = true;
        stopPs = clock.nowPs();
        skippedByStopPs = clock.skippedPs();
        transfers.forEach(Transfer::stop);
    }

    long receivedBytes() {
        return transfers.stream().mapToLong(transfer -> transfer.receivedBytes).sum();
    }

    /** When it stopped or, if datagrams were still on their way, when the last one came. */
    long endPs() {
        return transfers.stream().mapToLong(transfer -> transfer.lastArrivalPs).reduce(stopPs, Math::max);
    }
}
