package io.ibemu.harness.internal.studies.tune;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.core.kapi.module.Revisions;
import io.ibemu.harness.internal.input.Plan;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The knobs that a scenario's revisions have, in their spelling. */
final class Knobs {
    /** The findings that too many interrupts, or late ones, can cause. */
    static final Set<FindingKind> INTERRUPTS =
            Set.of(FindingKind.MODERATION, FindingKind.CPU, FindingKind.PCIE, FindingKind.DELAY);

    private static final Predicate<RunResult> HAS_KERNEL_CQS = counts(Metric.CQ_INTERRUPTS, Metric.CQ_RUNS);
    private static final Predicate<RunResult> HAS_HFI1 =
            counts(Metric.SDMA_PACKETS, Metric.SDMA_BUSY, Metric.PIO_CREDITS);

    private final Revisions revisions;
    private final List<Knob> knobs = new ArrayList<>();

    private Knobs(Scenario scenario) {
        revisions = Plan.revisions(scenario.open());
    }

    static List<Knob> of(Scenario scenario) {
        Knobs all = new Knobs(scenario);
        all.knobs.addAll(IpoibKnobs.of(all.revisions.of(Mechanism.IPOIB_QUEUES), scenario));
        all.addModeration();
        all.addHfi1();
        all.addOpenSm();
        return List.copyOf(all.knobs);
    }

    private void addModeration() {
        String policy = "hosts.cq.moderation";
        String command = "rdma dev set mlx5_0 adaptive-moderation ";
        Stream<Change> positions = switch (revisions.of(Mechanism.CQ_MODERATION)) {
            case BEFORE -> Stream.of();
            case PATCH -> module("ib_core", "use_am", 0, 1).map(change -> change.and(policy, ""));
            case CURRENT ->
                Stream.of(
                        Change.command(policy, "off", command + "off"),
                        Change.command(policy, "rdma_dim", command + "on"));
        };
        add(INTERRUPTS, HAS_KERNEL_CQS, positions);
    }

    private void addHfi1() {
        add(Set.of(FindingKind.SDMA_ENGINE), module("hfi1", "num_vls", 4, 2, 1));
        add(Set.of(FindingKind.SDMA_ENGINE), module("hfi1", "sdma_descq_cnt", 8192, 32_768));
        add(Set.of(FindingKind.PIO_CREDITS), module("hfi1", "num_user_contexts", 64, 32, 16, 8));
        add(Set.of(FindingKind.PIO_CREDITS), module("hfi1", "user_credit_return_threshold", 20, 10, 1, 50));
        add(Set.of(FindingKind.PIO_CREDITS), module("hfi1", "piothreshold", 1024, 4096, 0));
        add(Set.of(FindingKind.CPU), HAS_HFI1, module("hfi1", "krcvqs", 4, 8));
    }

    /** sssp is left out, since it gives no thought to credit loops. */
    private void addOpenSm() {
        Predicate<RunResult> hasRoutes = result -> result.fabric().switches() > 1;
        add(
                Set.of(FindingKind.LINK, FindingKind.CREDIT_LOOP),
                hasRoutes,
                opensm("routing_engine", "minhop", "updn", "ftree", "dfsssp"));
        add(Set.of(FindingKind.LINK), hasRoutes, opensm("port_shifting", "TRUE", "FALSE"));
        if (revisions.of(Mechanism.TAVOR_MTU) != Revision.BEFORE) {
            add(Set.of(FindingKind.MTU), opensm("enable_quirks", "TRUE", "FALSE"));
        }
    }

    /** For findings that only the knob's own part can raise. */
    private void add(Set<FindingKind> kinds, Stream<Change> positions) {
        add(kinds, result -> true, positions);
    }

    private void add(Set<FindingKind> kinds, Predicate<RunResult> inUse, Stream<Change> positions) {
        knobs.add(new Knob(kinds, inUse, positions.toList()));
    }

    static Stream<Change> module(String module, String parameter, int... values) {
        return Arrays.stream(values).mapToObj(value -> Change.module(module, parameter, value));
    }

    private static Stream<Change> opensm(String key, String... values) {
        return Arrays.stream(values).map(value -> Change.opensm(key, value));
    }

    static Predicate<RunResult> counts(Metric... anyOf) {
        return result -> result.counters().stream()
                .anyMatch(counter -> Arrays.stream(anyOf).anyMatch(counter::is));
    }
}
