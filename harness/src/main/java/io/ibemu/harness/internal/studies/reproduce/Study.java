package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.module.Mechanism;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/** Runs an experiment. Its gain is that of the mechanism's example, as it stands, with only the revision changed. */
public final class Study {
    /** About the share of the time that the grid takes. */
    private static final double GRID_PROGRESS = 0.8;

    private final Experiment experiment;
    private final Runs runs;
    private final List<Variant> setUps;

    private Study(Mechanism mechanism) {
        experiment = experiment(mechanism);
        runs = new Runs(mechanism);
        setUps = Stream.concat(Stream.of(Variant.AS_IT_STANDS), experiment.grid().variants().stream())
                .toList();
    }

    public static Outcome run(Mechanism mechanism, DoubleConsumer progress) {
        return new Study(mechanism).outcome(mechanism.label(), progress);
    }

    static Experiment experiment(Mechanism mechanism) {
        return switch (mechanism) {
            case IPOIB_QUEUES -> new IpoibQueuesExperiment();
            case CQ_MODERATION -> new CqModerationExperiment();
            case SDMA_DLID -> new SdmaDlidExperiment();
            case PIO_CREDITS -> new PioCreditsExperiment();
            case TAVOR_MTU -> new TavorMtuExperiment();
        };
    }

    private Outcome outcome(String name, DoubleConsumer progress) {
        List<Variant> baselines = experiment.baselines(runs);
        List<Variant> sides = Stream.concat(baselines.stream(), Stream.of(runs.revision(Revision.PATCH)))
                .toList();
        List<Variant> all = Stream.concat(
                        setUps.stream(), experiment.costs().stream().map(Experiment.Cost::variant))
                .toList();
        runs.prepare(Variant.cross(all, sides), done -> progress.accept(GRID_PROGRESS * done));
        List<Outcome.Comparison> comparisons =
                baselines.stream().map(this::compare).toList();
        return new Outcome(
                name,
                experiment.claim().text(),
                Verdict.of(experiment.claim(), comparisons),
                experiment.grid().text(),
                comparisons,
                experiment.tables(runs),
                experiment.remarks(runs));
    }

    private Outcome.Comparison compare(Variant baseline) {
        DoubleSummaryStatistics gains = setUps.stream()
                .mapToDouble(
                        setUp -> change(experiment.figure(), setUp, baseline).gain())
                .summaryStatistics();
        return new Outcome.Comparison(
                baseline.label(),
                change(experiment.figure(), Variant.AS_IT_STANDS, baseline),
                gains.getMin(),
                gains.getMax(),
                experiment.costs().stream()
                        .map(cost -> change(cost.figure(), cost.variant(), baseline))
                        .toList());
    }

    private Outcome.Change change(Figure figure, Variant setUp, Variant baseline) {
        return figure.change(runs.of(setUp.then(baseline)), runs.of(setUp, Revision.PATCH));
    }
}
