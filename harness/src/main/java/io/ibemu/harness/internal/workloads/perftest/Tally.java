package io.ibemu.harness.internal.workloads.perftest;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.workloads.skipping.Count;

/** The messages that one program has completed in one round, and the time that they count against. */
final class Tally {
    private final Round round;
    final Count total = new Count();
    private long sampled;
    private long lastSampledPs;
    private long longestWaitPs;

    /** Several QPs are credited for one skip, whose time passes once. */
    private long skipEndPs;

    Tally(Round round) {
        this.round = round;
        lastSampledPs = round.sampleStartPs();
    }

    /** Returns whether they count. */
    boolean add(long messages, long nowPs) {
        total.add(messages);
        if (!round.samples(nowPs)) {
            return false;
        }
        sampled += messages;
        longestWaitPs = Math.max(longestWaitPs, nowPs - lastSampledPs);
        lastSampledPs = nowPs;
        return true;
    }

    /** Counts the messages of a skip that has just ended, and returns the share of them that is measured. */
    double credit(long messages, long skipPs, long nowPs) {
        double share = round.sampledShare(nowPs - skipPs, nowPs);
        total.credit(messages);
        sampled += Math.round(share * (double) messages);
        lastSampledPs += skipEndPs == nowPs ? 0 : skipPs;
        skipEndPs = nowPs;
        return share;
    }

    long total() {
        return total.get();
    }

    long sampled() {
        return sampled;
    }

    /**
     * A duration with a fraction stands for a longer one, and may hold few completions. So a steady flow is timed to its
     * last, which leaves out the messages that the end cut short; and a paced one gets the pause that its last burst owes.
     */
    long elapsedPs() {
        Length length = round.length;
        long untilLastPs = lastSampledPs - round.sampleStartPs();
        long wholePs = round.sampleEndPs() - round.sampleStartPs();
        if (!length.isTimed()) {
            return untilLastPs;
        }
        if (length.durationPs() % Time.SECOND == 0 || length.marginPs() > 0) {
            return wholePs;
        }
        if (round.messagesPerSecond > 0) {
            return Math.max(wholePs, Math.round((double) sampled * Time.SECOND / round.messagesPerSecond));
        }
        return wholePs - untilLastPs <= longestWaitPs ? untilLastPs : wholePs;
    }
}
