package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.harness.internal.results.RunResult;
import java.util.function.ToDoubleFunction;

/**
 * A figure that a user can read in a run's result.
 *
 * @param metric what it measures, with its unit
 */
record Figure(String metric, boolean moreIsBetter, ToDoubleFunction<RunResult> reader) {
    /** Above 1 when the later run is the better. */
    double gain(RunResult before, RunResult after) {
        double ratio = of(after) / of(before);
        return moreIsBetter ? ratio : 1 / ratio;
    }

    double of(RunResult result) {
        return reader.applyAsDouble(result);
    }

    Outcome.Change change(RunResult before, RunResult after) {
        return new Outcome.Change(metric, of(before), of(after), gain(before, after));
    }
}
