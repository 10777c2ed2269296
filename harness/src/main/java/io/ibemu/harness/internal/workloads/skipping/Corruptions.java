package io.ibemu.harness.internal.workloads.skipping;

import io.ibemu.core.kapi.wire.LinkFaults;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Port;
import java.util.HashMap;
import java.util.Map;

/**
 * The links that corrupt packets, over a window. One that did so in the window is taken to go on at that rate. For any
 * other, the skip ends before its next corrupt packet, which is then played.
 */
final class Corruptions {
    /** A window that should have held this many double losses has seen what they cost. */
    private static final double ENOUGH_DOUBLE_LOSSES = 5;

    /** Otherwise they must take less than this share of the time. */
    private static final double NEGLIGIBLE = 0.005;

    /** A NAK with its headers and CRCs. */
    private static final int NAK_BYTES = 30;

    private final Wire wire;
    private final Map<Port, Long> sentBefore = new HashMap<>();
    private final Map<Port, Long> bytesBefore = new HashMap<>();
    private final Map<Port, Long> corruptBefore = new HashMap<>();

    Corruptions(Wire wire) {
        this.wire = wire;
        for (LinkFaults.Corruption each : wire.faults().corruptions()) {
            sentBefore.put(each.port(), wire.counters(each.port()).xmitPackets);
            bytesBefore.put(each.port(), wire.counters(each.port()).xmitWireBytes());
            corruptBefore.put(each.port(), wire.counters(each.port().peer()).rcvErrors);
        }
    }

    /**
     * Whether the window shows what corruption costs. A loss is mended at once, unless its NAK or the packet that is sent
     * again is lost too. That is rare and takes a whole time-out, so a window that agrees with itself can still miss it.
     */
    boolean areKnown(long windowPs, long timeoutPs) {
        double doubleLosses = 0;
        for (LinkFaults.Corruption each : wire.faults().corruptions()) {
            long corrupted = corrupted(each.port());
            if (corrupted > 0) {
                double meanBytes = (double) sentBytes(each.port()) / (double) sent(each.port());
                doubleLosses += (each.chance(NAK_BYTES) + each.chance(meanBytes)) * (double) corrupted;
            }
        }
        return doubleLosses >= ENOUGH_DOUBLE_LOSSES
                || doubleLosses * (double) timeoutPs <= NEGLIGIBLE * (double) windowPs;
    }

    /** How many times the window may be repeated. */
    double mostWeight() {
        double most = Double.POSITIVE_INFINITY;
        for (LinkFaults.Corruption each : wire.faults().corruptions()) {
            if (corrupted(each.port()) == 0 && sent(each.port()) > 0) {
                most = Math.min(most, (double) each.cleanPackets() / (double) sent(each.port()));
                most = Math.min(most, (double) each.cleanBytes() / (double) sentBytes(each.port()));
            }
        }
        return most;
    }

    void skip(double weight) {
        for (LinkFaults.Corruption each : wire.faults().corruptions()) {
            if (corrupted(each.port()) == 0) {
                wire.faults()
                        .skipCleanTraffic(
                                each.port(),
                                Math.round(weight * (double) sent(each.port())),
                                Math.round(weight * (double) sentBytes(each.port())));
            }
        }
    }

    private long sent(Port port) {
        return wire.counters(port).xmitPackets - sentBefore.getOrDefault(port, 0L);
    }

    private long sentBytes(Port port) {
        return wire.counters(port).xmitWireBytes() - bytesBefore.getOrDefault(port, 0L);
    }

    private long corrupted(Port port) {
        return wire.counters(port.peer()).rcvErrors - corruptBefore.getOrDefault(port, 0L);
    }
}
