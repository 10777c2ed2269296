package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.ipoib.kapi.net.QueueParameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** When an IPoIB interface's join, rings or cores are a limit, and which setting of its revision helps. */
final class IpoibRules {
    /** OpenSM's default MTU. A connected interface sends no longer packets to a peer in datagram mode. */
    private static final int FULL_PACKET_BYTES = 2048;

    private static final String MORE_STREAMS =
            "spread the data over more streams (iperf3 -P, or more MPI ranks) and cores";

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
    }

    static void channel(Readings channel, HostEvidence host) {
        Readings net = host.interfaceOf(channel);
        Readings core = host.coreOf(channel);
        long pollingPs = core.get(Metric.INTERRUPT_BUSY);
        if (host.isNotable(pollingPs) && net.get(Metric.RX_PACKETS) + net.get(Metric.TX_PACKETS) > 0) {
            String share = isEnhanced(net)
                    ? "the completions of the flows that hash to one of " + net.where() + "'s channels"
                    : "all of " + net.where() + "'s completions";
            String lastResort =
                    isEnhanced(net) ? MORE_STREAMS : "hosts.ipoib.mtu is at its largest, so use more ports, or RDMA";
            host.blame(
                    FindingKind.CPU,
                    core,
                    core.get(Metric.BUSY),
                    "this core takes " + share + ", and spent " + host.percent(pollingPs)
                            + " of the time in interrupts and polling; "
                            + lessWork(net, host).orElse(lastResort));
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
                            + MORE_STREAMS
                            + lessWork(host.interfaceOf(sockets), host)
                                    .map(advice -> "; or " + advice)
                                    .orElse(""));
        }
    }

    /** A drop costs only the time for which it leaves the cores without work. */
    private static void receiveRing(Readings net, HostEvidence host) {
        long drops = net.get(Metric.RX_RING_DROPS);
        if (drops <= 0) {
            return;
        }
        long entries = net.get(Metric.RECV_RING_SIZE);
        String advice = largerQueue(QueueParameter.RECEIVE, entries, net, host)
                .map(raise -> raise + " until the ring holds all the senders' windows, or make those smaller")
                .orElse(atItsLargest(QueueParameter.RECEIVE, net, host)
                        + ", so make the senders' windows or rates smaller");
        long lostPs = Math.round((double) net.get(Metric.RX_RING_AFTER_DROP) * (1 - host.busiestShareOf(net)));
        String cost = host.share(lostPs) < Findings.COSTLY_SHARE
                ? "they cost little time, so ending them gains little throughput; "
                : "";
        host.blame(
                FindingKind.RECV_RING,
                net,
                lostPs,
                drops + " packets found none of the " + entries
                        + " receives posted, which no counter of 'ip -s link' shows; " + cost + advice);
    }

    private static void sendRing(Readings net, HostEvidence host) {
        long stoppedPs = net.get(Metric.TX_QUEUE_STOPPED);
        long drops = net.get(Metric.TX_QUEUE_DROPS);
        if (!host.isNotable(stoppedPs) && drops == 0) {
            return;
        }
        long entries = net.get(Metric.SEND_RING_SIZE);
        String advice = largerQueue(QueueParameter.SEND, entries, net, host)
                .orElse(atItsLargest(QueueParameter.SEND, net, host));
        host.blame(
                FindingKind.SEND_RING,
                net,
                stoppedPs,
                "the transmit queue was stopped " + host.percent(stoppedPs) + " of the time for its " + entries
                        + " sends to complete"
                        + (drops > 0 ? ", and " + drops + " packets found it full (hosts.ipoib.txqueuelen)" : "") + "; "
                        + advice + ", which helps unless a link or PCIe on the way is full");
    }

    /** How to get a larger queue than this, or empty if there is none. */
    private static Optional<String> largerQueue(QueueParameter queue, long entries, Readings net, HostEvidence host) {
        Revision revision = revision(host);
        if (revision == Revision.BEFORE) {
            return Optional.of(
                    "its size is fixed in this revision; set revisions.ipoib-queues to \"patch\" and raise ib_ipoib "
                            + queue.name(Revision.PATCH));
        }
        int max = isEnhanced(net) ? NetInterface.MAX_ENHANCED_RING_ENTRIES : queue.maxEntries(revision);
        return entries < max
                ? Optional.of("raise " + knob(queue, net, host) + " (up to " + max + ")")
                : Optional.empty();
    }

    private static String atItsLargest(QueueParameter queue, Readings net, HostEvidence host) {
        return knob(queue, net, host) + " is at its largest";
    }

    /** The module's parameters do not size the rings of Enhanced IPoIB. */
    private static String knob(QueueParameter queue, Readings net, HostEvidence host) {
        String side = queue == QueueParameter.SEND ? "tx" : "rx";
        return isEnhanced(net)
                ? "hosts.ipoib." + side + "_ring, which is 'ethtool -G " + side + "'"
                : "ib_ipoib " + queue.name(revision(host));
    }

    /** What to change so that the same data costs the cores less, or empty if nothing can. */
    private static Optional<String> lessWork(Readings net, HostEvidence host) {
        String off = net.text(Metric.IPOIB_OFFLOADS_OFF);
        boolean current = revision(host) == Revision.CURRENT;
        if (!off.isEmpty()) {
            return Optional.of("turn on hosts.ipoib." + off.replace(" ", ", ") + ", as by 'ethtool -K'");
        }
        if (current && net.get(Metric.IPOIB_FALLBACK_PACKETS) > 0) {
            return Optional.of("this adapter has Enhanced IPoIB: use datagram mode, with ib_ipoib ipoib_enhanced=1");
        }
        return fillsPackets(net) ? largerPackets(net, current) : Optional.of("use larger messages");
    }

    /** Whether the mean packet of either direction is a good part of the MTU, though some are ACKs. */
    private static boolean fillsPackets(Readings net) {
        long leastBytes = Math.min(net.get(Metric.IPOIB_MTU), FULL_PACKET_BYTES) / 4;
        return net.get(Metric.RX_BYTES) > leastBytes * net.get(Metric.RX_PACKETS)
                || net.get(Metric.TX_BYTES) > leastBytes * net.get(Metric.TX_PACKETS);
    }

    /** A group whose MTU is above a port's would shut that port out. */
    private static Optional<String> largerPackets(Readings net, boolean current) {
        long mtuBytes = net.get(Metric.IPOIB_MTU);
        long allowedBytes = net.get(Metric.IPOIB_ALLOWED_MTU);
        if (mtuBytes < allowedBytes) {
            return Optional.of("raise hosts.ipoib.mtu from " + mtuBytes + " (up to " + allowedBytes + ")");
        }
        List<String> ways = new ArrayList<>();
        if (current && !isEnhanced(net) && !net.is(Metric.IPOIB_CONNECTED)) {
            ways.add("set hosts.ipoib.mode to \"connected\"");
        }
        if (allowedBytes < net.get(Metric.IPOIB_PORT_MTU)) {
            ways.add("raise the broadcast group's mtu= in the partition file, if all its ports take that");
        }
        return ways.isEmpty()
                ? Optional.empty()
                : Optional.of("get an MTU above " + mtuBytes + ": " + String.join(", or ", ways));
    }

    private static boolean isEnhanced(Readings net) {
        return net.get(Metric.IPOIB_ENHANCED_PACKETS) > 0;
    }

    private static Revision revision(HostEvidence host) {
        return host.revisions.of(Mechanism.IPOIB_QUEUES);
    }
}
