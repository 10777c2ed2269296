package io.ibemu.verbs.internal.poll;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Limit;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.verbs.internal.driver.VerbsDevice;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The counters, gauges and limits of one device's kernel CQs. */
final class CqMonitor implements Instrumented {
    /** A wait this long at each interrupt, on both hosts, rivals the rest of a round trip. */
    private static final long NOTABLE_WAIT_PS = 4 * Time.MICROSECOND;

    /** A core this busy loses nothing by waiting for an interrupt, and gains from taking fewer. */
    private static final double SATURATED = 0.9;

    /** The share of a saturated core from which interrupts are worth moderating. */
    private static final double NOTABLE_OVERHEAD_SHARE = 0.1;

    private final VerbsDevice device;
    private final PolicyChoice policy;
    private final Set<KernelCq> open = new LinkedHashSet<>();

    /** Each vector in use, with the longest wait in vain of the CQs that it has had. */
    private final Map<CompletionVector, Long> vectors = new LinkedHashMap<>();

    CqMonitor(VerbsDevice device, PolicyChoice policy) {
        this.device = device;
        this.policy = policy;
    }

    void add(KernelCq cq) {
        open.add(cq);
        noteWait(cq);
    }

    void remove(KernelCq cq) {
        open.remove(cq);
        noteWait(cq);
    }

    @Override
    public void counters(Readings out) {
        for (CompletionVector vector : vectors.keySet()) {
            String where = nameOf(vector);
            out.add(where, "cq_interrupts", vector.interrupts);
            out.add(where, "cq_runs", vector.runs);
            out.add(where, "cq_completions", vector.completions);
            out.add(where, "cq_moderation_changes", vector.moderationChanges);
        }
    }

    @Override
    public void gauges(Readings out) {
        for (KernelCq cq : open) {
            String where = device.name() + " cq" + cq.verbs().number();
            out.add(where, "moderation_period_us", cq.moderation().periodUs());
            out.add(where, "moderation_count", cq.moderation().count());
        }
    }

    @Override
    public void limits(long elapsedPs, Consumer<Limit> out) {
        open.forEach(this::noteWait);
        vectors.forEach((vector, waitPs) -> {
            if (vector.completions == 0) {
                return;
            }
            if (Limit.share(vector.cpu().busyPs(), elapsedPs) >= SATURATED) {
                out.accept(saturatedCore(vector, elapsedPs));
                if (device.moderates() && Limit.share(vector.overheadPs, elapsedPs) >= NOTABLE_OVERHEAD_SHARE) {
                    out.accept(tooLittleModeration(vector, elapsedPs));
                }
            } else if (waitPs >= NOTABLE_WAIT_PS * Math.max(1, vector.interrupts)) {
                out.accept(tooMuchModeration(vector, waitPs, elapsedPs));
            }
        });
    }

    private void noteWait(KernelCq cq) {
        vectors.merge(cq.vector(), cq.verbs().heldInVainPs(), Math::max);
    }

    private Limit saturatedCore(CompletionVector vector, long elapsedPs) {
        Cpu cpu = vector.cpu();
        return new Limit(
                "cpu",
                device.machine().name() + " cpu" + cpu.number(),
                Limit.share(cpu.busyPs(), elapsedPs),
                "this core was busy " + Limit.percent(cpu.busyPs(), elapsedPs) + " of the time, and took all "
                        + vector.completions
                        + " completions of its vector; spread the load over more queues and cores (numjobs, queues, hosts.cores)");
    }

    private Limit tooLittleModeration(CompletionVector vector, long elapsedPs) {
        String knob = policy.isOff()
                ? "set hosts.cq.moderation to \"rdma_dim\" or \"fixed\""
                : "hosts.cq.moderation = \"fixed\" with a larger hosts.cq.count and hosts.cq.period_us gathers more, at a cost in latency under light load";
        return new Limit(
                "moderation",
                nameOf(vector),
                Limit.share(vector.overheadPs, elapsedPs),
                "a saturated core spent " + Limit.percent(vector.overheadPs, elapsedPs) + " of its time taking "
                        + vector.interrupts + " interrupts for " + vector.completions + " completions, with moderation "
                        + policy.name() + "; " + knob);
    }

    private Limit tooMuchModeration(CompletionVector vector, long waitPs, long elapsedPs) {
        String knob = policy.name().equals("fixed")
                ? "lower hosts.cq.period_us, or set hosts.cq.moderation = \"rdma_dim\""
                : "for the lowest latency set hosts.cq.moderation = \"off\"";
        return new Limit(
                "moderation",
                nameOf(vector),
                Limit.share(waitPs, elapsedPs),
                policy.name() + " moderation held each interrupt for "
                        + Quantities.formatPicos((double) waitPs / (double) Math.max(1, vector.interrupts))
                        + " after its last completion had come, " + Limit.percent(waitPs, elapsedPs) + " of the time; "
                        + knob);
    }

    private String nameOf(CompletionVector vector) {
        return device.name() + " vector" + vector.cpu().number();
    }
}
