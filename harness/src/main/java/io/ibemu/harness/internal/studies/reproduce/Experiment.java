package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.Revision;
import java.util.List;

/** What is particular to one mechanism's experiment. {@link Study} runs it, on the example that has the mechanism's name. */
interface Experiment {
    /**
     * What a patch says of itself, in our words.
     *
     * @param leastGain the gain that bears it out
     * @param assumed whether the gain only hands back a constant of the model
     */
    record Claim(String text, double leastGain, boolean assumed) {
        /** For a patch that promises an effect and names no figure. */
        static final double NOTABLE_GAIN = 1.1;
    }

    /** The set-ups and the estimated constants that the range of the gain covers, in words and one by one. */
    record Grid(String text, List<Variant> variants) {}

    /** A figure that the patch may worsen, and where to look for that. */
    record Cost(Figure figure, Variant variant) {}

    Claim claim();

    /** What the claim is about. */
    Figure figure();

    Grid grid();

    List<Cost> costs();

    /** What the patch is compared with. The first is the revision before it. */
    default List<Variant> baselines(Runs runs) {
        return List.of(runs.revision(Revision.BEFORE));
    }

    List<Outcome.Table> tables(Runs runs);

    /** What the figures show, and what they rest on. */
    List<String> remarks(Runs runs);
}
