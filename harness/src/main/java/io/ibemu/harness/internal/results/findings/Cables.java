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

    private final Topology topology;
    private final WireSettings settings;
    private @Nullable Set<Port> degraded;

    Cables(Topology topology, WireSettings settings) {
        this.settings = settings;
        this.topology = topology;
    }

    /** Whether the topology has a link below the rate that it is meant to have. */
    boolean isDegraded(Link link) {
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
        if (!link.isStalled() || link.packets == 0) {
            return false;
        }
        double underWay = link.packets * heldPs(link) / (link.busyPs + link.waitPs);
        return underWay >= USED_UP * Math.floor(bufferBytes() / bufferedBytes(link));
    }

    /** The smallest buffer, among the powers of two, with which a link would send its packets without a pause. */
    long neededBytes(Link link) {
        double packets = Math.ceil(heldPs(link) * link.packets / link.busyPs) + 1;
        return 2 * Long.highestOneBit((long) (packets * bufferedBytes(link)));
    }

    int bufferBytes() {
        return settings.vlBufferBytes();
    }

    long delayPs(Link link) {
        return settings.cableDelayPs(link.port);
    }

    boolean hasOwnDelay(Link link) {
        return delayPs(link) != settings.linkDelayPs();
    }

    /** The least time from a packet's leaving to the return of its credits. */
    private double heldPs(Link link) {
        long roundTripPs = 2 * delayPs(link) + (link.entersHost() ? 0 : settings.switchDelayPs());
        return roundTripPs + (double) link.busyPs / link.packets;
    }

    private static double bufferedBytes(Link link) {
        return Math.ceil(link.meanPacketBytes() / Packet.BLOCK_BYTES) * Packet.BLOCK_BYTES;
    }
}
