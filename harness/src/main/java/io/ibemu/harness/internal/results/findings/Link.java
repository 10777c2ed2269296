package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.results.Share;
import io.ibemu.harness.internal.workloads.Workload;
import org.jspecify.annotations.Nullable;

/** One direction of a cable, over the time that a workload ran. */
final class Link {
    /** From this share of the time on, a link or a host's resource counts as full. Start-up takes some of the rest. */
    static final double FULL = 0.8;

    /** Shares this close are the same. */
    static final double TIE = 0.02;

    static final double STALLED = 0.1;

    /**
     * The flows over a link, of the workload and of those that ran beside it.
     *
     * @param rival the last to start of the other workloads that used it
     * @param isBackedUp whether a link that feeds it is stalled
     * @param next the most pressed of the links that flows take from it, and the first of those that are alike
     */
    record Crowd(
            int flows,
            Choosers choosers,
            @Nullable Workload rival,
            boolean hasOneFeeder,
            boolean isBackedUp,
            @Nullable Link next) {
        /** Those that had no choice but this link. */
        int boundFlows() {
            return flows - choosers.flows();
        }
    }

    /**
     * Those of the flows over a link between switches that had it as one of several choices.
     *
     * @param source the first junction of the one whose paths were the most pressed
     * @param replaced a dead link for which it may have stood in
     */
    record Choosers(
            int flows, @Nullable Junction source, @Nullable Link replaced) {}

    final Traffic traffic;
    final Port port;

    /** Whether it is no cable, but the turn that the port's packets for itself take. */
    final boolean isLoop;

    /** One way through the cable. */
    final long delayPs;

    final double busy;
    final double wait;
    final double down;

    /** Whether it was down for so long that it cannot have been full. */
    final boolean wasDown;

    final long busyPs;
    final long waitPs;
    final long packets;
    final long bytes;

    /** The packets that it marked with a FECN. */
    final long marks;

    private @Nullable Crowd crowd;

    Link(
            Traffic traffic,
            Port port,
            boolean isLoop,
            long delayPs,
            PortCounters before,
            PortCounters after,
            long elapsedPs) {
        this.traffic = traffic;
        this.port = port;
        this.isLoop = isLoop;
        this.delayPs = delayPs;
        busyPs = isLoop ? after.loopbackPs - before.loopbackPs : after.busyPs - before.busyPs;
        busy = Share.of(busyPs, elapsedPs);
        waitPs = after.xmitWaitPs - before.xmitWaitPs;
        wait = Share.of(waitPs, elapsedPs);
        down = Share.of(after.downPs - before.downPs, elapsedPs);
        wasDown = down > 1 - FULL;
        marks = after.markedPackets - before.markedPackets;
        packets = after.xmitPackets - before.xmitPackets;

        bytes = after.xmitWireBytes() - before.xmitWireBytes();
    }

    /** The first, unless the second marked more packets. Null stands for no link, and one that marked none is no better. */
    static @Nullable Link withMoreMarks(@Nullable Link first, @Nullable Link second) {
        return second != null && second.marks > (first == null ? 0 : first.marks) ? second : first;
    }

    /** The rate while sending, which a fault may have changed from the cable's. */
    double gbps() {
        return Workload.gbps((double) bytes, busyPs);
    }

    double meanPacketBytes() {
        return packets == 0 ? 0 : (double) bytes / (double) packets;
    }

    Crowd crowd() {
        if (crowd == null) {
            crowd = traffic.crowdAt(port);
        }
        return crowd;
    }

    double longestWaitBefore() {
        return traffic.longestWaitBefore(port);
    }

    boolean isStalled() {
        return wait >= STALLED;
    }

    /** The share of the time for which it had something to send. */
    double pressure() {
        return busy + wait;
    }

    boolean leavesHost() {
        return !port.node().isSwitch();
    }

    boolean entersHost() {
        return !port.peer().node().isSwitch();
    }
}
