package io.ibemu.verbs.internal.policy;

import static io.ibemu.verbs.internal.policy.Dim.row;

import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.Moderator;
import java.util.List;

/**
 * Measures the rate of completions on one row, and then tries the next. A trial that falls behind ends at once, so it costs a
 * few completions however bad its row is. Like rdma_dim, it sees only the time of each run and its number of completions.
 */
final class LeanDim implements Moderator {
    private static final List<Moderation> TABLE = List.of(
            Moderation.NONE, row(2, 2), row(10, 3), row(18, 5), row(24, 7), row(32, 10), row(44, 16), row(64, 28));
    private static final long STARVED_AFTER_NS = 300_000;
    private static final int LONGEST_REST = 16;

    private final int window;
    private int row;
    private int trial; // the step that is being tried, +1 or -1; 0 at rest
    private int heading = 1; // the step to try next
    private int rest = 1; // windows until then
    private int nextRest = 1; // and after it has failed
    private long ratePerMs; // of the last whole window; 0 if unknown
    private long scatter = -1; // 4 times the mean by which windows at rest miss that rate; -1 if unknown
    private long gathered; // completions in this window
    private long openedNs;
    private long filledNs; // when a run last reached the row's count
    private boolean changing; // the run after a change pays for it, and is left out

    LeanDim(int window) {
        this.window = window;
    }

    @Override
    public boolean afterRun(long nowNs, int completions, long bytes, boolean unfinished) {
        int before = row;
        int count = TABLE.get(row).count();
        filledNs = completions >= Math.max(2, count) ? nowNs : filledNs;
        gathered += completions;
        if (changing || endsWindow(nowNs, count)) {
            changing = row != before;
            gathered = 0;
            openedNs = nowNs;
        }
        return changing;
    }

    private boolean endsWindow(long nowNs, int count) {
        long lead = gathered - ratePerMs * (nowNs - openedNs) / 1_000_000;
        long noise = Math.max(0, scatter * 3 / 4 - 10);
        boolean whole = gathered >= window + 8L * count;
        boolean starved = nowNs - filledNs > STARVED_AFTER_NS;
        boolean failing = starved || lead < -(4 + count + noise) * (trial == 0 ? 3 : 1);
        // The higher row must win by 1%, less the noise: CQs that share a bottleneck gain only together.
        if (trial != 0 && (failing || (whole && lead < trial * (gathered / 128 - noise)))) {
            row -= trial;
            heading = -trial;
            trial = 0;
            rest = nextRest;
            nextRest = Math.min(3 * nextRest, LONGEST_REST);
        } else if (failing) { // the load has fallen
            row = starved ? 0 : row;
            heading = -1;
            ratePerMs = 0;
            rest = nextRest = 1;
        } else if (whole) {
            if (trial != 0) {
                nextRest = 1;
            } else if (ratePerMs > 0) {
                long miss = 4 * Math.min(Math.abs(lead), 12);
                scatter = scatter < 0 ? miss : scatter + (miss - scatter) / 3;
                if (lead > gathered / 8 + noise) { // the load has risen
                    rest = 0;
                    heading = 1;
                }
            }
            ratePerMs = gathered * 1_000_000 / Math.max(1, nowNs - openedNs);
            heading = row == 0 ? 1 : row == TABLE.size() - 1 ? -1 : heading;
            trial = rest == 0 ? heading : 0;
            rest = Math.max(0, rest - 1);
            row += trial;
        }
        return whole || failing;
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
        out.put("scatter", scatter);
    }
}
