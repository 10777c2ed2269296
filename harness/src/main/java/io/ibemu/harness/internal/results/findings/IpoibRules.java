package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.ipoib.kapi.net.QueueParameter;
import java.util.Optional;

/** When an IPoIB interface's join, rings or cores are a limit, and which setting of its revision helps. */
final class IpoibRules {
    private IpoibRules() {}

    static void netDevice(Readings net, HostEvidence host) {
        String refusal = net.text(Metric.IPOIB_JOIN_REFUSAL);
        if (!refusal.isEmpty()) {
            host.blame(
                    FindingKind.IPOIB_JOIN,
                    net,
                    "this interface has no carrier, because it cannot join the broadcast group: " + refusal);
        }
        receiveRing(net, host);
        sendRing(net, host);
        Readings core = host.coreOf(net);
        long pollingPs = core.get(Metric.INTERRUPT_BUSY);
        if (host.isNotable(pollingPs) && net.get(Metric.RX_PACKETS) + net.get(Metric.TX_PACKETS) > 0) {
            host.blame(
                    FindingKind.CPU,
                    core,
                    core.get(Metric.BUSY),
                    "this core takes all of " + net.where() + "'s completions, and spent " + host.percent(pollingPs)
                            + " of the time in interrupts and polling; "
                            + largerPackets(net, host)
                                    .orElse("hosts.ipoib.mtu is at its largest, so use more ports, or RDMA"));
        }
    }

    static void sockets(Readings sockets, HostEvidence host) {
        long busyPs = sockets.get(Metric.SOCKETS_BUSY);
        if (host.isNotable(busyPs)) {
            Readings core = host.coreOf(sockets);
            host.blame(
                    FindingKind.CPU,
                    core,
                    core.get(Metric.BUSY),
                    "this core spent " + host.percent(busyPs)
                            + " of the time on the copies and protocol work of sockets on " + sockets.where() + "; "
                            + largerPackets(host.interfaceOf(sockets), host)
                                    .map(advice -> advice + "; or ")
                                    .orElse("") + "spread the data over more streams (iperf3 -P)");
        }
    }

    private static void receiveRing(Readings net, HostEvidence host) {
        long drops = net.get(Metric.RX_RING_DROPS);
        if (drops <= 0) {
            return;
        }
        long entries = net.get(Metric.RECV_RING_SIZE);
        String advice = largerQueue(QueueParameter.RECEIVE, entries, host)
                .map(raise -> raise + " until the ring holds all the senders' windows, or make those smaller")
                .orElse(atItsLargest(QueueParameter.RECEIVE, host) + ", so make the senders' windows or rates smaller");
        host.blame(
                FindingKind.RECV_RING,
                net,
                net.get(Metric.RX_RING_AFTER_DROP),
                drops + " packets found none of the " + entries
                        + " receives posted, which no counter of 'ip -s link' shows; " + advice);
    }

    private static void sendRing(Readings net, HostEvidence host) {
        long stoppedPs = net.get(Metric.TX_QUEUE_STOPPED);
        long drops = net.get(Metric.TX_QUEUE_DROPS);
        if (!host.isNotable(stoppedPs) && drops == 0) {
            return;
        }
        long entries = net.get(Metric.SEND_RING_SIZE);
        String advice = largerQueue(QueueParameter.SEND, entries, host).orElse(atItsLargest(QueueParameter.SEND, host));
        host.blame(
                FindingKind.SEND_RING,
                net,
                stoppedPs,
                "the transmit queue was stopped " + host.percent(stoppedPs) + " of the time for its " + entries
                        + " sends to complete" + (drops > 0 ? ", and " + drops + " packets found it full" : "") + "; "
                        + advice + ", which helps unless a link or PCIe on the way is full");
    }

    /** How to get a larger queue than this, or empty if there is none. */
    private static Optional<String> largerQueue(QueueParameter queue, long entries, HostEvidence host) {
        Revision revision = revision(host);
        if (revision == Revision.BEFORE) {
            return Optional.of(
                    "its size is fixed in this revision; set revisions.ipoib-queues to \"patch\" and raise ib_ipoib "
                            + queue.name(Revision.PATCH));
        }
        int max = queue.maxEntries(revision);
        return entries < max
                ? Optional.of("raise ib_ipoib " + queue.name(revision) + " (up to " + max + ")")
                : Optional.empty();
    }

    private static String atItsLargest(QueueParameter queue, HostEvidence host) {
        return "ib_ipoib " + queue.name(revision(host)) + " is at its largest";
    }

    /** What to change so that the same data takes fewer packets, or empty if nothing can. */
    private static Optional<String> largerPackets(Readings net, HostEvidence host) {
        long mtuBytes = net.get(Metric.IPOIB_MTU);
        if (net.is(Metric.IPOIB_CONNECTED)) {
            return mtuBytes == NetInterface.CONNECTED_MTU_BYTES
                    ? Optional.empty()
                    : Optional.of("raise hosts.ipoib.mtu from " + mtuBytes + " (up to "
                            + NetInterface.CONNECTED_MTU_BYTES + ")");
        }
        String connect = revision(host) == Revision.CURRENT ? "set hosts.ipoib.mode to \"connected\", or " : "";
        return Optional.of(
                "the MTU is " + mtuBytes + ": " + connect + "raise the broadcast group's mtu= in the partition file");
    }

    private static Revision revision(HostEvidence host) {
        return host.revisions.of(Mechanism.IPOIB_QUEUES);
    }
}
