package io.ibemu.harness.internal.studies.reproduce;

import java.util.List;

/** The example before and after the patch. */
final class IpoibQueuesExperiment implements Experiment {
    @Override
    public Claim claim() {
        return new Claim(
                "Larger queues end retransmissions and time-outs on large clusters, and give MPI about 7 times the throughput.",
                7,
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
