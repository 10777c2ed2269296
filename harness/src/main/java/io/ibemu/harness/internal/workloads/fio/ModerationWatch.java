package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells whether adaptive CQ moderation has settled under a phase's load. On a full core a DIM can rest for seconds, until
 * rare noise moves it to a setting that gives a fifth more IOPS. No short window shows that. So while full cores could still
 * gain from fewer interrupts, nothing is skipped until their policies have rested for long, or have wandered widely.
 */
final class ModerationWatch {
    private static final Set<String> NOT_ADAPTIVE = Set.of("off", "fixed");
    private static final double FULL = 0.9;

    /** With less of their time in interrupts, no other setting gives full cores much more. */
    private static final double NOTABLE_OVERHEAD = 0.04;

    /** This takes one core about ten seconds, and most of rdma_dim's rests are shorter. */
    private static final long LONG_REST_INTERRUPTS = 2_000_000;

    private static final long MANY_CHANGES = 100;

    /** What a completion vector and its core have counted. */
    private record Usage(long busyPs, long overheadPs, long interrupts, long changes) {
        static final Usage NONE = new Usage(0, 0, 0, 0);

        Usage plus(Usage other, int factor) {
            return new Usage(
                    busyPs + factor * other.busyPs,
                    overheadPs + factor * other.overheadPs,
                    interrupts + factor * other.interrupts,
                    changes + factor * other.changes);
        }
    }

    private final WorkloadContext context;
    private final List<Machine> machines;
    private Map<String, Usage> last = Map.of();
    private long lastPs = -1;
    private long restInterrupts;
    private double changesPerCore;
    private boolean canGain;

    ModerationWatch(WorkloadContext context, List<Client> clients) {
        this.context = context;
        machines = clients.stream()
                .map(Client::controller)
                .flatMap(controller -> Stream.of(controller.host(), controller.target()))
                .map(device -> device.host().machine())
                .distinct()
                .toList();
    }

    /** Takes in what was played since the last look. */
    void look() {
        long elapsedPs = context.clock().playedPs() - lastPs;
        if (elapsedPs == 0) {
            return;
        }
        Map<String, Usage> now = read();
        Usage full = Usage.NONE;
        int fullCores = 0;
        for (Map.Entry<String, Usage> vector : now.entrySet()) {
            Usage since = vector.getValue().plus(last.getOrDefault(vector.getKey(), vector.getValue()), -1);
            if ((double) since.busyPs >= FULL * (double) elapsedPs) {
                full = full.plus(since, 1);
                fullCores++;
            }
        }
        canGain = (double) full.overheadPs > NOTABLE_OVERHEAD * (double) full.busyPs;
        restInterrupts = full.changes > 0 ? 0 : restInterrupts + full.interrupts;
        changesPerCore += (double) full.changes / Math.max(1, fullCores);
        last = now;
        lastPs += elapsedPs;
    }

    boolean isSettled() {
        look();
        return !canGain || restInterrupts >= LONG_REST_INTERRUPTS || changesPerCore >= MANY_CHANGES;
    }

    /** A stretch has been skipped. */
    void skipped() {
        if (canGain) {
            context.notes()
                    .add(
                            context.origin(),
                            "adaptive CQ moderation is taken to go on as it did in what was played, though rare noise may"
                                    + " yet move it to a setting with more IOPS; fidelity = \"packet\" plays all");
        }
    }

    /** The vectors that an adaptive policy moderates. */
    private Map<String, Usage> read() {
        Map<String, Usage> byVector = new HashMap<>();
        for (Machine machine : machines) {
            machine.counters(part -> {
                if (part.part() == Part.COMPLETION_VECTOR
                        && part.is(Metric.CQ_CAN_MODERATE)
                        && !NOT_ADAPTIVE.contains(part.text(Metric.CQ_POLICY))) {
                    byVector.put(
                            part.where(),
                            new Usage(
                                    machine.cpu((int) part.get(Metric.CORE)).busyPs(),
                                    part.get(Metric.CQ_OVERHEAD),
                                    part.get(Metric.CQ_INTERRUPTS),
                                    part.get(Metric.CQ_MODERATION_CHANGES)));
                }
            });
        }
        return byVector;
    }
}
