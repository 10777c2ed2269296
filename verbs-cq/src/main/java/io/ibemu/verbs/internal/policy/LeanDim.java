package io.ibemu.verbs.internal.policy;

import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.Moderator;
import java.util.List;

/**
 * Measures the rate of completions on one row, and then tries the next. A trial that falls behind ends at once, so it costs a
 * few completions however bad its row is. Like rdma_dim, it sees only the time of each run and its number of completions.
 */
final class LeanDim implements Moderator {
    /** A row suits a queue that is a third deeper than its count. */
    private static final List<Moderation> TABLE =
            List.of(Moderation.NONE, Dim.row(2, 2), Dim.row(8, 3), Dim.row(12, 6), Dim.row(24, 12), Dim.row(64, 32));

    /** When no run has gathered a batch for this long, the load is light. */
    private static final long LIGHT_AFTER_NS = 400_000;

    private static final int LONGEST_REST_WINDOWS = 16;

    private final int window;
    private int row;
    /** The step that is on trial, +1 or -1; 0 while it rests. */
    private int trial;

    private int nextTrial = 1;
    private int restWindows = 1;
    private int nextRestWindows = 1;
    private long ratePerMs;
    /** Four times the mean by which windows at rest miss {@link #ratePerMs}, in completions; -1 until it is known. */
    private long scatter = -1;

    private long batchNs;
    private long openedNs;
    private long gathered;
    private boolean changing;

    LeanDim(int window) {
        this.window = window;
    }

    @Override
    public boolean afterRun(long nowNs, int completions, long bytes, boolean unfinished) {
        // One request alone gives two completions, which a long period can gather.
        batchNs = completions >= (row < 2 ? 2 : 3) ? nowNs : batchNs;
        gathered += completions;
        int before = row;
        if (changing || judge(nowNs)) {
            changing = row != before;
            gathered = 0;
            openedNs = nowNs;
        }
        return changing;
    }

    /** Returns true if the window is over. */
    private boolean judge(long nowNs) {
        int count = TABLE.get(row).count();
        long lead = gathered - ratePerMs * (nowNs - openedNs) / 1_000_000;
        long noise = Math.max(0, scatter / 2 - 4);
        boolean behind = lead < -(4 + count + noise) * (trial == 0 ? 3 : 1);
        boolean full = gathered >= window + 8L * count;
        if (nowNs - batchNs > LIGHT_AFTER_NS) {
            row = trial = 0;
            nextTrial = restWindows = nextRestWindows = 1;
            ratePerMs = 0;
            scatter = -1;
        } else if (trial != 0 && (behind || (full && lead < trial * (gathered / 128 - noise)))) {
            // The higher row must win by 1%, less the noise: where CQs share a bottleneck, none gains alone.
            row -= trial;
            nextTrial = -trial;
            trial = 0;
            restWindows = nextRestWindows;
            nextRestWindows = Math.min(2 * nextRestWindows, LONGEST_REST_WINDOWS);
        } else if (behind && row > 0) {
            row--;
            nextTrial = 1;
            restWindows = 0;
        } else if (full) {
            if (trial != 0) {
                nextRestWindows = 1;
            } else if (ratePerMs > 0) {
                scatter += scatter < 0 ? 4 * Math.abs(lead) + 1 : Math.abs(lead) - scatter / 4;
            }
            ratePerMs = gathered * 1_000_000 / Math.max(1, nowNs - openedNs);
            nextTrial = row == 0 ? 1 : row == TABLE.size() - 1 ? -1 : nextTrial;
            trial = restWindows == 0 ? nextTrial : 0;
            restWindows = Math.max(0, restWindows - 1);
            row += trial;
        } else {
            return false;
        }
        return true;
    }

    @Override
    public Moderation initial() {
        return Moderation.NONE;
    }

    @Override
    public Moderation next() {
        return TABLE.get(row);
    }

    @Override
    public void gauges(Gauges out) {
        out.put("row", row);
        out.put("trial", trial);
        out.put("completions_per_ms", ratePerMs);
        out.put("scatter", Math.max(0, scatter) / 4);
    }
}
