package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.subnet.CongestionControl;
import io.ibemu.core.subnet.Subnet;
import org.jspecify.annotations.Nullable;

/**
 * Sets the FECN of packets that leave a congested port of a switch. A VL is congested while more waits for it than
 * the threshold. It is the root of that congestion if it has credits to spare, and else a victim, whose packets are
 * left alone: their senders are not to blame.
 */
final class Marker {

    /** Estimate: the specification only orders the thresholds. Each is a further sixteenth below a full buffer. */
    private static final int STEPS = CongestionControl.Marking.HIGHEST_THRESHOLD + 1;

    private final Frames frames;
    private final CongestionControl.Marking marking;
    private final long thresholdBytes;
    private final boolean marksAsVictim;
    private final RandomStream random;

    private long congestedPackets;
    private long markedPackets;

    private Marker(Transmitter owner, CongestionControl.Marking marking) {
        this.marking = marking;
        frames = owner.fabric.frames;
        thresholdBytes = (long) owner.fabric.settings.vlBufferBytes() * (STEPS - marking.threshold()) / STEPS;
        marksAsVictim = marking.victimPorts().contains(owner.port.number());
        random = new RandomStream(owner.fabric.seed, "marks" + owner.portIndex);
    }

    /** The marker that a port needs now, which may be the one that it has; null if it marks nothing. */
    static @Nullable Marker of(Transmitter owner, @Nullable Marker present) {
        CongestionControl.Marking marking = owner.fabric.registers.marking(owner.port.node());
        if (marking == null || marking.threshold() == 0) {
            return null;
        }
        return present != null && present.marking.equals(marking) ? present : new Marker(owner, marking);
    }

    /** Looks at a VL whose head is about to leave. A multicast packet is never marked, since no one QP would answer. */
    void see(VirtualLane lane) {
        int frame = lane.head();
        boolean isRoot = lane.credits() >= 2 * lane.headBlocks();
        if (lane.queuedBytes() - frames.wireBytes(frame) > thresholdBytes
                && (isRoot || marksAsVictim)
                && lane.headBlocks() >= marking.leastBlocks()
                && frames.dlid(frame) < Subnet.FIRST_MULTICAST_LID) {
            congestedPackets++;
            if (random.nextInt(marking.packetsBetween() + 1) == 0) {
                frames.contents.mark(frame, Packet.FECN);
                markedPackets++;
            }
        }
    }

    void report(PortCounters counters) {
        counters.congestedPackets = congestedPackets;
        counters.markedPackets = markedPackets;
    }
}
