package io.ibemu.harness.internal.studies.sweep;

import io.ibemu.harness.internal.studies.Progress;
import java.util.List;

/** Where the runs of a sweep are made. */
interface Runner {
    /** Gives a sample for each run, in order. A run that fails has a sample that says why. */
    List<Sample> run(List<SweepPlan.Run> runs, Progress progress);

    /** Stops work that would outlive this process. It is called from another thread. */
    default void cancel() {}
}
