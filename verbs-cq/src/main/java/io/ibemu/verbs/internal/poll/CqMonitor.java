package io.ibemu.verbs.internal.poll;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.verbs.internal.driver.VerbsDevice;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The counters and gauges of one device's kernel CQs. */
final class CqMonitor implements Instrumented {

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
    public void counters(Consumer<Readings> out) {
        open.forEach(this::noteWait);
        vectors.forEach((vector, waitPs) -> out.accept(new Readings(
                        Part.COMPLETION_VECTOR,
                        device.name() + " vector" + vector.cpu().number())
                .of(device.port().node())
                .with(Metric.CORE, vector.cpu().number())
                .with(Metric.CQ_INTERRUPTS, vector.interrupts)
                .with(Metric.CQ_RUNS, vector.runs)
                .with(Metric.CQ_COMPLETIONS, vector.completions)
                .with(Metric.CQ_MODERATION_CHANGES, vector.moderationChanges)
                .with(Metric.CQ_OVERHEAD, vector.overheadPs)
                .with(Metric.CQ_HELD_IN_VAIN, waitPs)
                .with(Metric.CQ_CAN_MODERATE, device.moderates())
                .with(Metric.CQ_POLICY, policy.name())));
    }

    @Override
    public void gauges(Consumer<Readings> out) {
        open.forEach(cq -> out.accept(cq.gauges()));
    }

    private void noteWait(KernelCq cq) {
        vectors.merge(cq.vector(), cq.verbs().heldInVainPs(), Math::max);
    }
}
