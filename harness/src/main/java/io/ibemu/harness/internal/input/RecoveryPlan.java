package io.ibemu.harness.internal.input;

import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.kapi.wire.Recovery;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.harness.internal.input.scenario.Section;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The keys of {@code [fabric]} that time the recovery from a fault.
 *
 * @param assumption what a run with such a recovery should say of the keys that were left out; empty if none was
 */
public record RecoveryPlan(Recovery times, Optional<String> assumption) {
    private static final List<String> KEYS = List.of("link_training", "smp_time", "sm_takeover");

    /** A {@code sweep_delay} is one figure for the whole recovery, so beside it only the steps that are given take time. */
    static RecoveryPlan read(Section section) {
        boolean isLumped = section.has("sweep_delay");
        Recovery usual = isLumped ? Recovery.AT_ONCE : Recovery.ESTIMATED;
        Recovery times = new Recovery(
                section.picos("link_training", usual.trainingPs()),
                section.has("smp_time") ? FabricPlan.delayPs(section.require("smp_time")) : usual.smpPs(),
                section.picos("sm_takeover", usual.takeoverPs()));
        List<Long> valuesPs = List.of(times.trainingPs(), times.smpPs(), times.takeoverPs());
        String assumed = IntStream.range(0, KEYS.size())
                .filter(i -> !section.has(KEYS.get(i)))
                .mapToObj(i -> KEYS.get(i) + " = " + Quantities.formatPicos((double) valuesPs.get(i)))
                .collect(Collectors.joining(", "));
        String why = isLumped
                ? "fabric.sweep_delay stands for the whole recovery of links and routes, so the run takes "
                : "the recovery of links and routes rests on estimates: a sweep starts "
                        + Quantities.formatPicos((double) WireSettings.DEFAULT.sweepDelayPs())
                        + " after its trap, and ";
        return new RecoveryPlan(
                times,
                assumed.isEmpty() ? Optional.empty() : Optional.of(why + assumed + "; give your own in [fabric]"));
    }
}
