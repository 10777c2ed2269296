package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.run.Batch;
import io.ibemu.harness.internal.studies.accuracy.NvmeComparisons;
import io.ibemu.harness.internal.studies.accuracy.NvmeComparisons.SteadyLoad;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** A fall from heavy to light load under each moderation policy, and steady loads beside the hardware's figures. */
final class CqModerationExperiment implements Experiment {
    private static final String NAME = "cq-moderation";
    private static final int SEEDS = 12;
    private static final List<Double> JITTERS = List.of(0.5, 1.0, 2.0);
    private static final double STEADY_AIM = 0.25;

    /** The share of the time that the switching runs take. */
    private static final double SWITCH_PROGRESS = 0.6;

    private record Policy(String label, List<String> assignments) {
        Policy(String label, String... assignments) {
            this(label, List.of(assignments));
        }
    }

    private static final Policy OFF = new Policy("off (before)", "revisions.cq-moderation=before");
    private static final Policy FIXED =
            new Policy("fixed 16, 32 us", "hosts.cq.moderation=fixed", "hosts.cq.count=16", "hosts.cq.period_us=32");
    private static final Policy NET_DIM = new Policy("net_dim", "hosts.cq.moderation=net_dim");
    private static final Policy NET_DIM_CQE =
            new Policy("net_dim (CQE table)", "hosts.cq.moderation=net_dim", "hosts.cq.cqe_mode=1");
    private static final Policy BLK_DIM = new Policy("blk_dim (patch)", "revisions.cq-moderation=patch");
    private static final Policy RDMA_DIM = new Policy("rdma_dim (current)", "revisions.cq-moderation=current");
    private static final List<Policy> POLICIES = List.of(OFF, FIXED, NET_DIM, NET_DIM_CQE, BLK_DIM, RDMA_DIM);
    private static final List<Policy> ADAPTIVE = List.of(NET_DIM, BLK_DIM, RDMA_DIM);

    private record Case(Policy policy, double jitter) {
        Scenario scenario(Scenario base, int seed) {
            Scenario scenario = base.with("seed=" + seed).with("hosts.jitter=" + jitter);
            for (String assignment : policy.assignments()) {
                scenario = scenario.with(assignment);
            }
            return scenario;
        }
    }

    /** A case's runs, one for each seed. */
    private record Seeds(List<LoadSwitch> runs) {
        double mean(ToDoubleFunction<LoadSwitch> figure) {
            return runs.stream().mapToDouble(figure).average().orElseThrow();
        }

        double median(ToDoubleFunction<LoadSwitch> figure) {
            double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
            return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
        }

        String range(ToDoubleFunction<LoadSwitch> figure) {
            DoubleSummaryStatistics all = runs.stream().mapToDouble(figure).summaryStatistics();
            return Math.round(all.getMin()) + "-" + Math.round(all.getMax());
        }

        long unsettled() {
            return runs.stream().filter(run -> !run.adapted()).count();
        }
    }

    private record Steady(SteadyLoad hardware, SteadyLoad ours) {}

    @Override
    public List<String> scenarios() {
        return List.of(NAME, NvmeComparisons.STEADY_SCENARIO);
    }

    @Override
    public Outcome run(DoubleConsumer progress) {
        Map<Case, Seeds> results = runSwitches(done -> progress.accept(SWITCH_PROGRESS * done));
        List<Steady> steady = Batch.map(
                NvmeComparisons.steadyLoads(),
                load -> new Steady(load, load.emulated()),
                done -> progress.accept(SWITCH_PROGRESS + (1 - SWITCH_PROGRESS) * done));
        double before = of(results, NET_DIM, 1).mean(LoadSwitch::p99Us);
        double after = of(results, BLK_DIM, 1).mean(LoadSwitch::p99Us);
        return new Outcome(
                NAME,
                "When load falls, blk_dim lowers moderation much sooner, which cuts tail latency to about a third with nothing else worse. Its likely baseline is net_dim.",
                new Outcome.Headline(
                        "p99 of the first 10,000 reads after the fall, in us, under net_dim and under blk_dim; mean of "
                                + SEEDS + " seeds",
                        before,
                        after,
                        before / after),
                List.of(afterSwitch(results), beforeSwitch(results), byJitter(results), steadyTable(steady)),
                remarks(results, steady));
    }

    private static Map<Case, Seeds> runSwitches(DoubleConsumer progress) {
        Set<Case> cases = new LinkedHashSet<>();
        POLICIES.forEach(policy -> cases.add(new Case(policy, 1)));
        JITTERS.forEach(jitter -> ADAPTIVE.forEach(policy -> cases.add(new Case(policy, jitter))));
        Scenario base = Examples.scenario(NAME);
        List<Scenario> scenarios = cases.stream()
                .flatMap(each -> IntStream.rangeClosed(1, SEEDS).mapToObj(seed -> each.scenario(base, seed)))
                .toList();
        List<LoadSwitch> runs = Batch.map(scenarios, LoadSwitch::run, progress);
        Map<Case, Seeds> results = new LinkedHashMap<>();
        for (Case each : cases) {
            int first = results.size() * SEEDS;
            results.put(each, new Seeds(runs.subList(first, first + SEEDS)));
        }
        return results;
    }

    private static Seeds of(Map<Case, Seeds> results, Policy policy, double jitter) {
        return Objects.requireNonNull(results.get(new Case(policy, jitter)));
    }

    private static Outcome.Table afterSwitch(Map<Case, Seeds> results) {
        List<List<Object>> rows = new ArrayList<>();
        for (Policy policy : POLICIES) {
            Seeds seeds = of(results, policy, 1);
            rows.add(List.of(
                    policy.label(),
                    seeds.mean(LoadSwitch::adaptMs),
                    seeds.unsettled(),
                    seeds.mean(LoadSwitch::p99Us),
                    seeds.range(LoadSwitch::p99Us),
                    seeds.mean(LoadSwitch::p9999Us),
                    seeds.range(LoadSwitch::p9999Us),
                    seeds.mean(LoadSwitch::lightIops),
                    seeds.mean(run -> LoadSwitch.interruptsPerIo(run.light()))));
        }
        return new Outcome.Table(
                "After the fall: 10,000 reads at depth 1 (means of " + SEEDS + " seeds)",
                List.of(
                        "policy",
                        "adapts in ms",
                        "seeds that never do",
                        "p99 us",
                        "range of p99",
                        "p99.99 us",
                        "range of p99.99",
                        "IOPS",
                        "interrupts per I/O"),
                rows);
    }

    private static Outcome.Table beforeSwitch(Map<Case, Seeds> results) {
        List<List<Object>> rows = new ArrayList<>();
        for (Policy policy : POLICIES) {
            Seeds seeds = of(results, policy, 1);
            rows.add(List.of(
                    policy.label(),
                    seeds.mean(LoadSwitch::heavyIops),
                    seeds.mean(LoadSwitch::heavyP99Us),
                    seeds.mean(run -> LoadSwitch.interruptsPerIo(run.heavy())),
                    seeds.mean(LoadSwitch::periodAtFallUs)));
        }
        return new Outcome.Table(
                "Before it: 100 ms at depth 128, on one core",
                List.of("policy", "IOPS", "p99 us", "interrupts per I/O", "longer period at its end, us"),
                rows);
    }

    private static Outcome.Table byJitter(Map<Case, Seeds> results) {
        List<List<Object>> rows = new ArrayList<>();
        for (double jitter : JITTERS) {
            for (Policy policy : ADAPTIVE) {
                Seeds seeds = of(results, policy, jitter);
                rows.add(List.of(
                        jitter,
                        policy.label(),
                        seeds.mean(LoadSwitch::adaptMs),
                        seeds.mean(LoadSwitch::p99Us),
                        seeds.mean(LoadSwitch::p9999Us),
                        of(results, NET_DIM, jitter).mean(LoadSwitch::p99Us) / seeds.mean(LoadSwitch::p99Us),
                        seeds.mean(LoadSwitch::heavyIops)));
            }
        }
        return new Outcome.Table(
                "At half and at twice the profile's jitter",
                List.of("jitter", "policy", "adapts in ms", "p99 us", "p99.99 us", "p99 gain on net_dim", "heavy IOPS"),
                rows);
    }

    private static Outcome.Table steadyTable(List<Steady> steady) {
        return new Outcome.Table(
                "Steady load with rdma_dim off and on, beside two ConnectX-5 hosts at 100GbE",
                List.of(
                        "load",
                        "IOPS off",
                        "hardware's IOPS off",
                        "IOPS on/off",
                        "hardware's IOPS on/off",
                        "p99 on/off",
                        "hardware's p99 on/off"),
                steady.stream()
                        .map(each -> List.<Object>of(
                                each.hardware().label(),
                                each.ours().off().iops(),
                                each.hardware().off().iops(),
                                each.ours().gain(),
                                each.hardware().gain(),
                                each.ours().on().p99Us() / each.ours().off().p99Us(),
                                each.hardware().on().p99Us()
                                        / each.hardware().off().p99Us()))
                        .toList());
    }

    private static List<String> remarks(Map<Case, Seeds> results, List<Steady> steady) {
        Seeds blk = of(results, BLK_DIM, 1);
        List<String> remarks = new ArrayList<>();
        for (Policy baseline : List.of(NET_DIM, NET_DIM_CQE, OFF)) {
            Seeds other = of(results, baseline, 1);
            remarks.add(String.format(
                    Locale.ROOT,
                    "Against %s, blk_dim has %.2f times the p99 and %.2f times the p99.99 after the fall, and %.2f times the IOPS before it.",
                    baseline.label(),
                    blk.mean(LoadSwitch::p99Us) / other.mean(LoadSwitch::p99Us),
                    blk.mean(LoadSwitch::p9999Us) / other.mean(LoadSwitch::p9999Us),
                    blk.mean(LoadSwitch::heavyIops) / other.mean(LoadSwitch::heavyIops)));
        }
        remarks.add(String.format(
                Locale.ROOT,
                "Take the gain as rough. Seeds differ widely: by their medians it is %.2f. The patch gives no set-up, and p99 depends on how long the light phase is.",
                of(results, NET_DIM, 1).median(LoadSwitch::p99Us) / blk.median(LoadSwitch::p99Us)));
        remarks.add(
                "A policy has adapted once no CQ's period is above "
                        + LoadSwitch.SETTLED_US
                        + " us any more; a seed that never does counts with the whole phase. Interrupts are those of host and target together.");
        List<String> misses = steady.stream()
                .filter(each -> Math.abs(each.ours().gain() / each.hardware().gain() - 1) > STEADY_AIM)
                .map(each -> each.hardware().label())
                .toList();
        if (!misses.isEmpty()) {
            remarks.add("The hardware's steady gain does not appear for " + String.join(" or ", misses) + ".");
        }
        return remarks;
    }
}
