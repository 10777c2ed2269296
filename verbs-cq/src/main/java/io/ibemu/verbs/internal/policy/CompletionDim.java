package io.ibemu.verbs.internal.policy;

import io.ibemu.core.plugin.PluginParameters;
import io.ibemu.verbs.moderation.Moderation;
import java.util.List;

/** The rule of blk_dim and rdma_dim: climb on completions, and drop to the first row once events gather too few. */
abstract class CompletionDim extends Dim {
    /** A row must earn half a completion per event for each place that it stands from the first. */
    private static final int RATIO_PER_ROW = 50;

    long previousCompletionsPerMs;

    /** Completions per 100 events. */
    long previousRatio;

    CompletionDim(List<Moderation> table, PluginParameters parameters) {
        super(table, Tuning.GOING_RIGHT, parameters);
    }

    @Override
    public final void gauges(Gauges out) {
        super.gauges(out);
        out.put("completions_per_ms", previousCompletionsPerMs);
        out.put("completions_per_100_events", previousRatio);
    }

    @Override
    final void decide(long eventsPerMs, long completionsPerMs, long bytesPerMs) {
        long ratio = completionsPerMs * 100 / eventsPerMs;
        Verdict verdict = previousCompletionsPerMs == 0
                ? Verdict.SAME
                : Verdict.of(previousCompletionsPerMs, completionsPerMs).orElse(Verdict.of(previousRatio, ratio));
        previousCompletionsPerMs = completionsPerMs;
        previousRatio = ratio;
        if (verdict == Verdict.SAME) {
            if (ratio <= (long) RATIO_PER_ROW * index) {
                index = 0;
            }
            return;
        }
        if (verdict == Verdict.WORSE) {
            turn();
        }
        if (!step()) {
            turn();
        }
    }
}
