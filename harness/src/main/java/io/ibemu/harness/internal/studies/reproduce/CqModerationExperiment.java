package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Batch;
import io.ibemu.harness.internal.studies.reproduce.LoadSwitch.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A fall from heavy to light load. The patch names no baseline, so it meets both the kernel before it and net_dim. */
final class CqModerationExperiment implements Experiment {
    private static final int SEEDS = 6;

    /** The patch's "200% reduction" can only mean a third. */
    private static final double CLAIMED_GAIN = 3;

    private static final List<String> INTERRUPT_COSTS = List.of(
            "adapter.event_time",
            "pcie.interrupt_stall",
            "host.interrupt",
            "cq.softirq",
            "cq.worker_wake",
            "cq.arm",
            "cq.modify");

    private static final Variant OFF = Variant.of("off (before)", "revisions.cq-moderation=before");
    private static final Variant NET_DIM = policy("net_dim");
    private static final Variant BLK_DIM = Variant.of("blk_dim (patch)", "revisions.cq-moderation=patch");
    private static final List<Variant> POLICIES = List.of(
            OFF,
            policy("fixed"),
            NET_DIM,
            NET_DIM.then(Variant.of("CQE table", "hosts.cq.cqe_mode=1")),
            BLK_DIM,
            Variant.of("rdma_dim (current)", "revisions.cq-moderation=current"),
            policy("lean_dim"));

    private static final List<Variant> SET_UPS = List.of(
            Variant.of("half the jitter", "hosts.jitter=0.5"),
            Variant.of("twice the jitter", "hosts.jitter=2"),
            interruptCosts(0.5),
            interruptCosts(2),
            Variant.of("blocks of 512 B", "workload.fio.option.bs=512"),
            Variant.of("blocks of 16 KiB", "workload.fio.option.bs=16k"),
            Variant.of("a device of 80 us", "workload.fio.device_latency=80us"));

    private static final Figure FALL_LATENCY = new Figure(
            "Mean latency, in us, in the first ms after the fall",
            false,
            result -> Phase.FALL.latency(result).meanNs() / 1000);

    private static final Figure HEAVY_IOPS =
            new Figure("IOPS before the fall", true, result -> Phase.HEAVY.extra(result, "iops"));

    private static final Figure LIGHT_LATENCY = new Figure(
            "Median latency, in us, of the 3,000 reads after that",
            false,
            result -> Phase.LIGHT.latency(result).p50Ns() / 1000);

    /** Every cost of an interrupt, to the adapter, the bus and the core, so many times as large. */
    static Variant interruptCosts(double factor) {
        return new Variant(
                "interrupt costs x" + factor,
                Estimates.scaled("connectx-5", INTERRUPT_COSTS, factor).change());
    }

    @Override
    public Claim claim() {
        return new Claim(
                "When load falls, blk_dim lowers moderation much sooner, which cuts tail latency to about a third with nothing else worse.",
                CLAIMED_GAIN,
                false);
    }

    @Override
    public Figure figure() {
        return FALL_LATENCY;
    }

    @Override
    public Grid grid() {
        return new Grid(
                SEEDS
                        + " seeds; blocks of 512 B to 16 KiB; a null device and one of 80 us; and the hosts' jitter and the costs of an"
                        + " interrupt, halved and doubled",
                Stream.concat(seeds().stream().skip(1), SET_UPS.stream()).toList());
    }

    @Override
    public List<Cost> costs() {
        return List.of(new Cost(HEAVY_IOPS, Variant.AS_IT_STANDS), new Cost(LIGHT_LATENCY, Variant.AS_IT_STANDS));
    }

    @Override
    public List<Variant> baselines(Runs runs) {
        return List.of(OFF, NET_DIM);
    }

    @Override
    public List<Outcome.Table> tables(Runs runs) {
        return List.of(byPolicy(runs), bySetUp(runs));
    }

    @Override
    public List<String> remarks(Runs runs) {
        return List.of(
                "The kernel before the patch did not moderate these CQs, so it had no tail to cut. Against it, blk_dim buys IOPS with"
                        + " latency. The claim can only be against net_dim, which Linux never put on them.",
                "The reads of the first millisecond are the tail: none that follows waits much longer. A percentile of the whole light"
                        + " load would depend on how long that lasts. Seeds differ widely, since the fall can find a policy on any row.",
                "A policy has adapted once no CQ's period is above " + LoadSwitch.SETTLED_US
                        + " us any more; a seed that never does counts with the whole run. Interrupts are those of host and target together.",
                "'ibemu accuracy nvmeof' sets steady loads under rdma_dim beside the hardware's figures.");
    }

    private static Outcome.Table byPolicy(Runs runs) {
        List<LoadSwitch> all = Batch.map(
                Variant.cross(POLICIES, seeds()), variant -> LoadSwitch.run(runs.scenario(variant)), done -> {});
        List<List<Object>> rows = new ArrayList<>();
        for (Variant policy : POLICIES) {
            List<LoadSwitch> seeds = all.subList(rows.size() * SEEDS, (rows.size() + 1) * SEEDS);
            rows.add(List.of(
                    policy.label(),
                    mean(seeds, run -> HEAVY_IOPS.of(run.result())),
                    mean(
                            seeds,
                            run -> Phase.HEAVY.extra(run.result(), "host_irq_per_io")
                                    + Phase.HEAVY.extra(run.result(), "target_irq_per_io")),
                    mean(seeds, run -> FALL_LATENCY.of(run.result())),
                    mean(seeds, LoadSwitch::adaptMs),
                    seeds.stream().filter(run -> !run.adapted()).count(),
                    mean(seeds, run -> LIGHT_LATENCY.of(run.result()))));
        }
        return new Outcome.Table(
                "By policy (means of " + SEEDS + " seeds)",
                List.of(
                        "policy",
                        "heavy IOPS",
                        "interrupts per I/O",
                        "us after the fall",
                        "adapts in ms",
                        "seeds that never do",
                        "light median us"),
                rows);
    }

    private static Outcome.Table bySetUp(Runs runs) {
        List<List<Object>> rows = new ArrayList<>();
        for (Variant setUp : Stream.concat(seeds().stream(), SET_UPS.stream()).toList()) {
            RunResult off = runs.of(setUp.then(OFF));
            RunResult net = runs.of(setUp.then(NET_DIM));
            RunResult blk = runs.of(setUp.then(BLK_DIM));
            rows.add(List.of(
                    setUp.label(),
                    FALL_LATENCY.of(blk),
                    FALL_LATENCY.gain(off, blk),
                    FALL_LATENCY.gain(net, blk),
                    HEAVY_IOPS.gain(off, blk),
                    HEAVY_IOPS.gain(net, blk)));
        }
        return new Outcome.Table(
                "blk_dim's gains, by set-up",
                List.of("set-up", "us after the fall", "gain on off", "on net_dim", "IOPS gain on off", "on net_dim"),
                rows);
    }

    /** The first is the example's own. */
    private static List<Variant> seeds() {
        return IntStream.rangeClosed(1, SEEDS)
                .mapToObj(seed -> seed == 1 ? Variant.AS_IT_STANDS : Variant.of("seed " + seed, "seed=" + seed))
                .toList();
    }

    private static Variant policy(String name) {
        return Variant.of(name, "hosts.cq.moderation=" + name);
    }

    private static double mean(List<LoadSwitch> runs, ToDoubleFunction<LoadSwitch> figure) {
        return runs.stream().mapToDouble(figure).average().orElseThrow();
    }
}
