package io.ibemu.harness.internal.studies.reproduce;

import java.util.List;

/** The example before and after the patch. */
final class CqModerationExperiment implements Experiment {
    @Override
    public Claim claim() {
        return new Claim(
                "When load falls, blk_dim lowers moderation much sooner, which cuts tail latency to about a third with nothing else worse.",
                3,
                false);
    }

    @Override
    public Figure figure() {
        return new Figure(
                "Gb/s", true, result -> result.workloads().get(0).rows().get(0).gbps());
    }

    @Override
    public Grid grid() {
        return new Grid("the example alone", List.of());
    }

    @Override
    public List<Cost> costs() {
        return List.of();
    }

    @Override
    public List<Outcome.Table> tables(Runs runs) {
        return List.of();
    }

    @Override
    public List<String> remarks(Runs runs) {
        return List.of();
    }
}
