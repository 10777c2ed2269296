package io.ibemu.verbs.internal.policy;

import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.ModerationPolicy;
import io.ibemu.verbs.moderation.Moderator;
import io.ibemu.verbs.moderation.PollContext;
import java.util.List;

/** blk_dim, as posted in March 2019, with the lag of its softirq wiring and the losses of its work queue wiring. */
public final class BlkDimPolicy implements ModerationPolicy {
    private static final List<Moderation> TABLE = List.of(
            Dim.row(1, 1),
            Dim.row(2, 2),
            Dim.row(4, 4),
            Dim.row(16, 4),
            Dim.row(32, 4),
            Dim.row(32, 16),
            Dim.row(256, 16),
            Dim.row(256, 32));

    @Override
    public String name() {
        return "blk_dim";
    }

    @Override
    public Moderator newModerator(PollContext context, Parameters parameters) {
        return context == PollContext.SOFTIRQ ? new InSoftirq(parameters) : new InWorkQueue(parameters);
    }

    /** It decides on the totals as of the run before. */
    private static final class InSoftirq extends CompletionDim {
        private final Sample totals = new Sample();

        InSoftirq(Parameters parameters) {
            super(TABLE, parameters);
        }

        @Override
        public boolean afterRun(long nowNs, int completions, long bytes, boolean unfinished) {
            boolean moved = !unfinished && measure(nowNs, totals);
            totals.addEvent(nowNs, completions);
            return moved;
        }
    }

    /** It keeps only the runs after which a window is open. */
    private static final class InWorkQueue extends CompletionDim {
        private final Sample totals = new Sample();
        private final Sample withThisRun = new Sample();

        InWorkQueue(Parameters parameters) {
            super(TABLE, parameters);
        }

        @Override
        public boolean afterRun(long nowNs, int completions, long bytes, boolean unfinished) {
            if (unfinished) {
                return false;
            }
            withThisRun.set(totals);
            withThisRun.addEvent(nowNs, completions);
            boolean moved = measure(nowNs, withThisRun);
            if (state == State.MEASURE_IN_PROGRESS) {
                totals.set(withThisRun);
            }
            return moved;
        }
    }
}
