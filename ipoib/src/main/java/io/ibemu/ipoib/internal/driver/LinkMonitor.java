package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Limit;
import io.ibemu.core.kapi.kernel.Task;
import java.util.function.Consumer;

/** An interface's counters and gauges, and the limits that its rings, its core and its join put on a run. */
final class LinkMonitor implements Instrumented {
    /** How long a loss can stall TCP: the least retransmission time-out of Linux. */
    private static final long STALL_PS = 200 * Time.MILLISECOND;

    private final NetDevice net;
    private boolean ranDry;
    private long dropsOfOthers;
    private long dropsSeen;
    private long stalledPs;
    private long stalledUntilPs;

    LinkMonitor(NetDevice net) {
        this.net = net;
        dropsOfOthers = net.device.outOfBuffer();
    }

    /** The adapter counts for the whole port, so its count is taken as ours from when one of our rings first ran dry. */
    long ringDrops() {
        boolean dry = net.hasCarrier() && unfilled() == 0;
        return ranDry || dry ? net.device.outOfBuffer() - dropsOfOthers : 0;
    }

    void reposted(ReceiveRing ring) {
        long portDrops = net.device.outOfBuffer();
        ranDry |= ring.unfilled() <= 1;
        if (!ranDry) {
            dropsOfOthers = portDrops;
        } else if (portDrops - dropsOfOthers > dropsSeen) {
            dropsSeen = portDrops - dropsOfOthers;
            long untilPs = net.loop.nowPs() + STALL_PS;
            stalledPs += Math.min(STALL_PS, untilPs - stalledUntilPs);
            stalledUntilPs = untilPs;
        }
    }

    @Override
    public void counters(Readings out) {
        net.counters.report(net.where(), out);
        out.add(net.where(), "rx_ring_drops", ringDrops());
    }

    @Override
    public void gauges(Readings out) {
        out.add(net.where(), "recv_ring_filled", net.hasCarrier() ? net.receives.entries() - unfilled() : 0);
        out.add(net.where(), "send_ring_outstanding", net.queue.outstanding());
        out.add(net.where(), "tx_queue_packets", net.queue.waiting());
    }

    @Override
    public void limits(long elapsedPs, Consumer<Limit> out) {
        net.joinRefusal()
                .ifPresent(reason -> out.accept(new Limit(
                        "ipoib-join",
                        net.where(),
                        1,
                        "this interface has no carrier, because it cannot join the broadcast group: " + reason)));
        if (ringDrops() > 0) {
            out.accept(receiveRing(elapsedPs));
        }
        if (Limit.isNotable(net.queue.stoppedPs(), elapsedPs) || net.counters.txQueueDrops > 0) {
            out.accept(sendRing(elapsedPs));
        }
        Cpu cpu = net.interruptCpu();
        long busyPs = cpu.busyPs(Task.Priority.INTERRUPT) + cpu.busyPs(Task.Priority.SOFTIRQ);
        if (Limit.isNotable(busyPs, elapsedPs) && net.counters.rxPackets + net.counters.txPackets > 0) {
            out.accept(new Limit(
                    "cpu",
                    net.device.machine().name() + " cpu" + cpu.number(),
                    Limit.share(cpu.busyPs(), elapsedPs),
                    "this core takes all of " + net.where() + "'s completions, and spent "
                            + Limit.percent(busyPs, elapsedPs)
                            + " of the time in interrupts and polling; "
                            + net.adviceOnPacketSize()
                                    .orElse("hosts.ipoib.mtu is at its largest, so use more ports, or RDMA")));
        }
    }

    private int unfilled() {
        return Math.min(
                net.receives.unfilled(),
                net.connections == null ? Integer.MAX_VALUE : net.connections.receives.unfilled());
    }

    /** Its share is the time that lay within a time-out of some drop. */
    private Limit receiveRing(long elapsedPs) {
        Revision revision = net.settings.revision();
        int entries = net.receives.entries();
        String advice = QueueParameter.RECEIVE
                .adviceToRaise(revision, entries)
                .map(raise -> raise + " until the ring holds all the senders' windows, or make those smaller")
                .orElse("ib_ipoib " + QueueParameter.RECEIVE.name(revision)
                        + " is at its largest, so make the senders' windows or rates smaller");
        return new Limit(
                "recv-ring",
                net.where(),
                Limit.share(stalledPs - Math.max(0, stalledUntilPs - net.loop.nowPs()), elapsedPs),
                ringDrops() + " packets found none of the " + entries
                        + " receives posted, which no counter of 'ip -s link' shows; " + advice);
    }

    private Limit sendRing(long elapsedPs) {
        Revision revision = net.settings.revision();
        int entries = net.queue.entries();
        long stoppedPs = net.queue.stoppedPs();
        String drops =
                net.counters.txQueueDrops > 0 ? ", and " + net.counters.txQueueDrops + " packets found it full" : "";
        String advice = QueueParameter.SEND
                .adviceToRaise(revision, entries)
                .orElse("ib_ipoib " + QueueParameter.SEND.name(revision) + " is at its largest");
        return new Limit(
                "send-ring",
                net.where(),
                Limit.share(stoppedPs, elapsedPs),
                "the transmit queue was stopped " + Limit.percent(stoppedPs, elapsedPs) + " of the time for its "
                        + entries + " sends to complete" + drops + "; " + advice
                        + ", which helps unless a link or PCIe on the way is full");
    }
}
