package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.subnet.Join;
import java.util.function.Consumer;

/** An interface's counters and gauges, with the drops of its receive rings, which Linux does not count. */
final class LinkMonitor implements Instrumented {
    /** How long a loss can stall TCP: the least retransmission time-out of Linux. */
    private static final long STALL_PS = 200 * Time.MILLISECOND;

    long lastCrowdedPs = -1;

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
        return ranDry || isDry() ? net.device.outOfBuffer() - dropsOfOthers : 0;
    }

    boolean isAftermath(long ps) {
        return stalledPs > 0 && stalledUntilPs - STALL_PS <= ps && ps < stalledUntilPs;
    }

    void noteCrowding() {
        lastCrowdedPs = net.loop.nowPs();
    }

    void reposted(ReceiveRing ring) {
        if (2 * ring.filled() > ring.entries()) {
            noteCrowding();
        }
        long portDrops = net.device.outOfBuffer();
        ranDry |= ring.unfilled() <= 1 || (!ranDry && portDrops > dropsOfOthers && isDry());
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
    public void counters(Consumer<Readings> out) {
        InterfaceSettings settings = net.settings;
        long packets = net.counters.rxPackets + net.counters.txPackets;
        int portMtuBytes = InterfaceSettings.largestMtuBytes(
                settings.connected(), net.device.port().mtuCapBytes());
        Join.Member member = net.group.member();
        int allowedMtuBytes = member == null
                ? portMtuBytes
                : InterfaceSettings.largestMtuBytes(settings.connected(), member.mtuBytes());
        out.accept(net.counters
                .readings(net.where())
                .of(net.device.port().node())
                .with(Metric.RX_RING_DROPS, ringDrops())
                .with(Metric.RX_RING_AFTER_DROP, stalledPs - Math.max(0, stalledUntilPs - net.loop.nowPs()))
                .with(Metric.TX_QUEUE_STOPPED, net.channels.most(channel -> channel.queue.stoppedPs()))
                .with(Metric.RECV_RING_SIZE, settings.rings().receiveEntries())
                .with(Metric.SEND_RING_SIZE, settings.rings().sendEntries())
                .with(Metric.IPOIB_ENHANCED_PACKETS, settings.isEnhanced() ? packets : 0)
                .with(Metric.IPOIB_FALLBACK_PACKETS, settings.driver() == Driver.FALLBACK ? packets : 0)
                .with(Metric.IPOIB_JOIN_REFUSAL, net.joinRefusal().orElse(""))
                .with(Metric.IPOIB_CONNECTED, settings.connected())
                .with(
                        Metric.IPOIB_OFFLOADS_OFF,
                        String.join(" ", settings.offloads().turnedOff()))
                .with(Metric.IPOIB_MTU, net.mtuBytes())
                .with(Metric.IPOIB_ALLOWED_MTU, allowedMtuBytes)
                .with(Metric.IPOIB_PORT_MTU, portMtuBytes));
        for (Channel channel : net.channels.open) {
            Readings readings = new Readings(Part.IPOIB_CHANNEL, net.where()).with(Metric.CORE, channel.cpu.number());
            out.accept(channel.pollers.get(0).withWait(readings));
        }
    }

    @Override
    public void gauges(Consumer<Readings> out) {
        out.accept(new Readings(Part.IPOIB_INTERFACE, net.where())
                .with(Metric.RECV_RING_FILLED, net.hasCarrier() ? filled() : 0)
                .with(Metric.SEND_RING_OUTSTANDING, net.channels.most(channel -> channel.queue.outstanding()))
                .with(Metric.TX_QUEUE_PACKETS, net.channels.sum(channel -> channel.queue.waiting())));
        net.channels.open.forEach(channel -> channel.pollers.forEach(poller -> poller.gauges(out)));
    }

    private boolean isDry() {
        return net.hasCarrier() && filled() == net.settings.rings().receiveEntries();
    }

    /** Of the fullest ring. */
    private long filled() {
        long datagrams = net.channels.most(channel -> channel.receives.filled());
        return net.connections == null ? datagrams : Math.max(datagrams, net.connections.receives.filled());
    }
}
