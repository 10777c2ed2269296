package io.ibemu.verbs.internal.policy;

import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.ModerationPolicy;
import io.ibemu.verbs.moderation.Moderator;
import io.ibemu.verbs.moderation.PollContext;
import java.util.List;

/** rdma_dim, as in Linux 6.1. */
public final class RdmaDimPolicy implements ModerationPolicy {
    private static final List<Moderation> TABLE = List.of(
            Dim.row(1, 1),
            Dim.row(1, 4),
            Dim.row(2, 4),
            Dim.row(2, 8),
            Dim.row(4, 8),
            Dim.row(16, 8),
            Dim.row(16, 16),
            Dim.row(32, 16),
            Dim.row(32, 32));

    @Override
    public String name() {
        return "rdma_dim";
    }

    @Override
    public Moderator newModerator(PollContext context, Parameters parameters) {
        return new RdmaDim(context == PollContext.SOFTIRQ, parameters);
    }

    private static final class RdmaDim extends CompletionDim {
        private final boolean countsEveryRun;
        private final Sample totals = new Sample();

        RdmaDim(boolean countsEveryRun, Parameters parameters) {
            super(TABLE, parameters);
            this.countsEveryRun = countsEveryRun;
        }

        @Override
        public boolean afterRun(long nowNs, int completions, long bytes, boolean unfinished) {
            if (unfinished && !countsEveryRun) {
                return false;
            }
            totals.addEvent(nowNs, completions);
            return measure(nowNs, totals);
        }

        /** Linux subtracts without wrapping here, so a window ends early when the event counter wraps. */
        @Override
        boolean closesWindow(Sample sample) {
            return sample.events < opening.events || super.closesWindow(sample);
        }
    }
}
