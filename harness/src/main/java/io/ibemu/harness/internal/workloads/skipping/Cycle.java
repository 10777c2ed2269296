package io.ibemu.harness.internal.workloads.skipping;

/**
 * Something that a strand does again and again, such as a pause, and how skips deal with it. Either it is <i>whole</i>: the
 * strand's turn covers it, and a skip leaves the strand at the same point of it. Or the strand takes it apart: it lets no
 * skip pass the cycle's end, sleeps by the agenda, and says each time that it has changed.
 *
 * <p>The first costs a few cycles of all that runs, and the second a little for every cycle. So a cycle is taken apart until
 * as much has been played as its sample would cost.
 */
public final class Cycle {
    /** About so many cycles are played before the first skip of whole ones. */
    private static final int SAMPLED = 4;

    /** A skip may begin or end with a part of a cycle, which must be a small share of all. */
    private static final double LARGEST_SHARE = 1.0 / 64;

    private final Skipper skipper;
    private boolean whole;
    private long startWork;
    private long startSkippedWork;
    private double startProgress;

    public Cycle(Strands owner) {
        skipper = owner.skipper;
        start(0);
    }

    public boolean isWhole() {
        return whole;
    }

    /**
     * One cycle has ended, and the next begins.
     *
     * @param progress the part of all its work that the strand has done
     * @param inTurn the cycles that its turn would hold
     */
    public void restart(double progress, long inTurn) {
        long work = skipper.work() - startWork + skipper.skippedWork - startSkippedWork;
        whole |= progress - startProgress <= LARGEST_SHARE && work <= skipper.work() / Math.max(SAMPLED, inTurn);
        start(progress);
    }

    /** Takes it apart if it has grown too large, as when a neighbour has started, and tells whether it did so. */
    public boolean outgrows() {
        if (!whole || SAMPLED * (skipper.work() - startWork) <= startWork) {
            return false;
        }
        whole = false;
        startSkippedWork = skipper.skippedWork;
        return true;
    }

    private void start(double progress) {
        startWork = skipper.work();
        startSkippedWork = skipper.skippedWork;
        startProgress = progress;
    }
}
