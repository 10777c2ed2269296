package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Tells whether adaptive CQ moderation has settled under a phase's load. A DIM can rest for seconds, until rare noise moves it
 * to a setting that changes IOPS by a fifth. No short window shows that. So while another setting would matter, nothing is
 * skipped until the policies have rested for long, or have wandered widely.
 */
final class ModerationWatch {
    private static final Set<String> NOT_ADAPTIVE = Set.of("off", "fixed");
    private static final double FULL = 0.9;

    /** With less of their time in interrupts, no other setting gives full cores much more. */
    private static final double NOTABLE_OVERHEAD = 0.04;

    /** Completions that are further apart give a policy nothing to gather, and so it stays on its first rows. */
    private static final long WIDEST_GAP_PS = 16 * Time.MICROSECOND;

    /** With ACKs. One job of small blocks takes about ten seconds for these, and most of rdma_dim's rests are shorter. */
    private static final long LONG_REST_PACKETS = 10_000_000;

    private static final long MANY_CHANGES = 100;

    /** What some completion vectors and their cores have counted. */
    private record Usage(int vectors, long busyPs, long overheadPs, long completions, long changes) {
        static final Usage NONE = new Usage(0, 0, 0, 0, 0);

        Usage plus(Usage other) {
            return new Usage(
                    vectors + other.vectors,
                    busyPs + other.busyPs,
                    overheadPs + other.overheadPs,
                    completions + other.completions,
                    changes + other.changes);
        }

        Usage since(Usage earlier) {
            return new Usage(
                    vectors,
                    busyPs - earlier.busyPs,
                    overheadPs - earlier.overheadPs,
                    completions - earlier.completions,
                    changes - earlier.changes);
        }
    }

    private final WorkloadContext context;
    private final List<Client> clients;
    private final boolean overlaps;
    private final Map<String, Usage> lastUsage = new HashMap<>();
    private final Map<Port, Long> lastBusyPs = new HashMap<>();
    private long lastPs = -1;
    private long lastPackets;
    private long restPackets;
    private double changesPerVector;
    private boolean matters;

    /** @param overlaps whether any thread has more than one I/O in flight */
    ModerationWatch(WorkloadContext context, List<Client> clients, boolean overlaps) {
        this.context = context;
        this.clients = clients;
        this.overlaps = overlaps;
    }

    /** Takes in what was played since the last look. Full cores set the pace if there are any, and otherwise full links. */
    void look() {
        long elapsedPs = context.clock().playedPs() - lastPs;
        if (elapsedPs == 0) {
            return;
        }
        Usage full = Usage.NONE;
        Usage gathering = Usage.NONE;
        for (Usage vector : adaptiveVectorsSinceLook()) {
            full = (double) vector.busyPs >= FULL * (double) elapsedPs ? full.plus(vector) : full;
            gathering = vector.completions * WIDEST_GAP_PS >= elapsedPs ? gathering.plus(vector) : gathering;
        }
        boolean linksFull = linksWereFull(elapsedPs);
        Usage watched = full.vectors > 0 ? full : gathering;
        matters = full.vectors > 0
                ? (double) full.overheadPs > NOTABLE_OVERHEAD * (double) full.busyPs
                : gathering.vectors > 0 && overlaps && !linksFull;
        long packets = packetsOfHosts();
        restPackets = watched.changes > 0 || lastPs < 0 ? 0 : restPackets + packets - lastPackets;
        changesPerVector += (double) watched.changes / Math.max(1, watched.vectors);
        lastPackets = packets;
        lastPs += elapsedPs;
    }

    boolean isSettled() {
        look();
        return !matters || restPackets >= LONG_REST_PACKETS || changesPerVector >= MANY_CHANGES;
    }

    /** A stretch has been skipped. */
    void skipped() {
        if (matters) {
            context.notes()
                    .add(
                            context.origin(),
                            "adaptive CQ moderation is taken to go on as it did in what was played, though rare noise may"
                                    + " yet move it to another setting; fidelity = \"packet\" plays all");
        }
    }

    private List<Usage> adaptiveVectorsSinceLook() {
        List<Usage> vectors = new ArrayList<>();
        for (Machine machine : clients.stream()
                .flatMap(Client::devices)
                .map(device -> device.host().machine())
                .distinct()
                .toList()) {
            machine.counters(part -> {
                if (part.part() == Part.COMPLETION_VECTOR
                        && part.is(Metric.CQ_CAN_MODERATE)
                        && !NOT_ADAPTIVE.contains(part.text(Metric.CQ_POLICY))) {
                    Usage now = new Usage(
                            1,
                            machine.cpu((int) part.get(Metric.CORE)).busyPs(),
                            part.get(Metric.CQ_OVERHEAD),
                            part.get(Metric.CQ_COMPLETIONS),
                            part.get(Metric.CQ_MODERATION_CHANGES));
                    vectors.add(now.since(Objects.requireNonNullElse(lastUsage.put(part.where(), now), now)));
                }
            });
        }
        return vectors;
    }

    /** Whether each host's link, or its target's, was full in some direction. */
    private boolean linksWereFull(long elapsedPs) {
        Set<Port> full = new HashSet<>();
        for (Port port : clients.stream().flatMap(Client::senders).distinct().toList()) {
            long busyPs = context.testbed().wire().counters(port).busyPs;
            long earlierPs = Objects.requireNonNullElse(lastBusyPs.put(port, busyPs), busyPs);
            if ((double) (busyPs - earlierPs) >= FULL * (double) elapsedPs) {
                full.add(port);
            }
        }
        return clients.stream().allMatch(client -> client.senders().anyMatch(full::contains));
    }

    private long packetsOfHosts() {
        return clients.stream()
                .map(client -> context.testbed()
                        .wire()
                        .counters(client.controller().host().port()))
                .mapToLong(port -> port.xmitPackets + port.rcvPackets)
                .sum();
    }
}
