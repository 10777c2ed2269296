package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.kapi.OpenSmModule;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the cables were meant to carry, and what their length lets them. */
final class Cables {
    /** From this part of a VL's credits under way, the cable itself is the limit. The far end holds some for a while. */
    private static final double USED_UP = 0.9;

    /** A link's measured rate is a step below another's if it is under this part of it. */
    static final double SLOWER = 0.9;

    private final Topology topology;
    private final WireSettings settings;
    private @Nullable Set<Port> degraded;

    Cables(Topology topology, WireSettings settings) {
        this.settings = settings;
        this.topology = topology;
    }

    /** Whether a link sent below the rate that it is meant to have, by a fault or already in the topology. */
    boolean isSlow(Link link) {
        return link.busyPs > 0
                && (link.gbps() < SLOWER * link.port.rate().dataBitsPerSecond() / 1e9 || isDegraded(link));
    }

    private boolean isDegraded(Link link) {
        if (degraded == null) {
            degraded = OpenSmModule.degradedLinks(topology);
        }
        return degraded.contains(link.port);
    }

    /**
     * Whether a link waits because its credits are all under way, and would wait as long if nothing beyond it were full.
     * By Little's law, as many packets are under way as it sends in the time for which each holds its credits.
     */
    boolean isTooLong(Link link) {
        return link.isStalled()
                && link.packets > 0
                && usesUp(link, true)
                && (!link.entersHost() || usesUp(link, false));
    }

    /** The smallest buffer, among the powers of two, with which a link would send its packets without a pause. */
    long neededBytes(Link link) {
        double packets = Math.ceil(heldPs(link, !link.entersHost()) * link.packets / link.busyPs) + 1;
        return 2 * Long.highestOneBit((long) (packets * bufferedBytes(link)));
    }

    int bufferBytes() {
        return settings.vlBufferBytes();
    }

    long delayPs(Port port) {
        return settings.cableDelayPs(port);
    }

    boolean hasOwnDelay(Link link) {
        return link.delayPs != settings.linkDelayPs();
    }

    private boolean usesUp(Link link, boolean toSwitch) {
        double underWay = link.packets * heldPs(link, toSwitch) / (link.busyPs + link.waitPs);
        return underWay >= USED_UP * Math.floor(bufferBytes() / bufferedBytes(link));
    }

    /** The least time from a packet's leaving to the return of its credits. */
    private double heldPs(Link link, boolean toSwitch) {
        long roundTripPs = 2 * link.delayPs + (toSwitch ? settings.switchDelayPs() : 0);
        return roundTripPs + (double) link.busyPs / link.packets;
    }

    private static double bufferedBytes(Link link) {
        return Math.ceil(link.meanPacketBytes() / Packet.BLOCK_BYTES) * Packet.BLOCK_BYTES;
    }
}
