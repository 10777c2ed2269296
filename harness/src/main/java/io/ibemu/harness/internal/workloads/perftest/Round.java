package io.ibemu.harness.internal.workloads.perftest;

/** All pairs' run with one size, or the warm-up before it. */
final class Round {
    final int sizeBytes;
    final Length length;
    final long startPs;
    final boolean warmUp;

    /** The rate to which each program holds itself; 0 for none. */
    final long messagesPerSecond;

    /** When a timed round ends. */
    private long endPs;

    Round(int sizeBytes, Length length, long startPs, boolean warmUp, long messagesPerSecond) {
        this.sizeBytes = sizeBytes;
        this.length = length;
        this.startPs = startPs;
        this.warmUp = warmUp;
        this.messagesPerSecond = messagesPerSecond;
        endPs = startPs + length.durationPs();
    }

    /** Makes a timed round last for one more duration. */
    void prolong() {
        endPs += length.durationPs();
    }

    /** Whether a QP that has started so many messages should start another. */
    boolean wantsMore(long started, long nowPs) {
        return left(started, nowPs) > 0;
    }

    /** The messages that a QP has yet to start. */
    long left(long started, long nowPs) {
        return !length.isTimed() ? length.iterations() - started : nowPs < endPs ? Long.MAX_VALUE : 0;
    }

    /** Whether a completion at this time counts. */
    boolean samples(long nowPs) {
        return !length.isTimed() || (nowPs >= sampleStartPs() && nowPs <= sampleEndPs());
    }

    /** The part of a stretch in which completions count. */
    double sampledShare(long fromPs, long toPs) {
        long sampledPs = Math.min(toPs, sampleEndPs()) - Math.max(fromPs, sampleStartPs());
        return length.isTimed() ? (double) Math.max(0, sampledPs) / (double) (toPs - fromPs) : 1;
    }

    long sampleStartPs() {
        return startPs + length.marginPs();
    }

    /** For a timed round. */
    long sampleEndPs() {
        return endPs - length.marginPs();
    }
}
