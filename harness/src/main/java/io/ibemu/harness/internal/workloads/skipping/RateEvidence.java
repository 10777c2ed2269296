package io.ibemu.harness.internal.workloads.skipping;

import io.ibemu.harness.internal.cluster.ledger.ScenarioClock;

/** One strand's rate. It is taken from completion to completion, so a few operations that repeat give it exactly. */
final class RateEvidence implements Evidence {
    /** A strand stands still if it has waited for longer than so many turns, and than this share of the window. */
    private static final int STALLED_TURNS = 2;

    private static final double STALLED_SHARE = 0.01;

    final Strand strand;

    /** Those of the slices, which its {@link ShareEvidence} judges. */
    final Scatter rates = new Scatter();

    /** That of the last slice. */
    double sliceRate;

    /** That for a skip. */
    double forecastRate;

    private final ScenarioClock clock;
    private final Creep backlog;
    private final long firstPs;
    private long cutCount;
    private long cutPs;

    RateEvidence(Strand strand, ScenarioClock clock) {
        this.strand = strand;
        this.clock = clock;
        backlog = new Creep((double) strand.backlog());
        firstPs = strand.lastDonePs;
        cutPs = firstPs;
        cutCount = strand.played;
    }

    long inSlice() {
        return strand.played - cutCount;
    }

    boolean hasTurned() {
        return inSlice() >= strand.turn() && strand.lastDonePs > cutPs;
    }

    /** Operations in a picosecond. */
    double rate() {
        return (double) strand.inSample() / (double) (strand.lastDonePs - firstPs);
    }

    @Override
    public void cut() {
        sliceRate = (double) inSlice() / (double) (strand.lastDonePs - cutPs);
        rates.add(sliceRate);
        backlog.add((double) strand.backlog());
        cutCount = strand.played;
        cutPs = strand.lastDonePs;
    }

    @Override
    public boolean isSteady() {
        double waited = (double) (clock.playedPs() - strand.waitingSincePs()) * rate();
        double patience = Math.max(STALLED_TURNS * (double) strand.turn(), STALLED_SHARE * (double) strand.inSample());
        return waited <= patience && !backlog.exceeds(0) && strand.isSettled();
    }

    @Override
    public boolean maySettle() {
        return true;
    }
}
