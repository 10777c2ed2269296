package io.ibemu.harness.internal.workloads.skipping;

/**
 * How a skip changes the time by which a paced program is behind its pace. One that had to wait in the sample keeps step.
 * Any other falls further behind, or catches up, as it did there.
 */
public final class Arrears {
    private long markedPs;
    private boolean inStep = true;
    private boolean skipped;

    /** A window begins, with the program so far behind. */
    public void mark(long behindPs) {
        markedPs = behindPs;
        inStep = false;
        skipped = false;
    }

    /** Its pace has held it back. */
    public void waited() {
        inStep = true;
    }

    public boolean isInStep() {
        return inStep;
    }

    /** The operations after which it will have caught up, if it did so many in the sample. */
    public long left(long behindPs, long inSample) {
        boolean catchesUp = !inStep && inSample > 0 && behindPs < markedPs;
        return catchesUp
                ? (long) ((double) Math.max(0, behindPs) / (double) (markedPs - behindPs) * (double) inSample)
                : Long.MAX_VALUE;
    }

    /**
     * How much further behind a skip leaves it. One that keeps step skips whole periods, and so stays in phase. Strands may
     * share a pace, so only the first call gets that.
     *
     * @param periodPs 0 if it has none
     */
    public long gainPs(long behindPs, long periodPs, Skip skip) {
        boolean isFirst = !skipped;
        skipped = true;
        if (isFirst && inStep && periodPs > 0) {
            return skip.lengthPs() - (skip.lengthPs() + periodPs / 2) / periodPs * periodPs;
        }
        return isFirst && !inStep ? Math.round((double) (behindPs - markedPs) * skip.weight()) : 0;
    }
}
