package io.ibemu.harness.internal.workloads.timing;

import io.ibemu.harness.internal.workloads.collectives.Call;
import io.ibemu.harness.internal.workloads.skipping.Excerpts;
import io.ibemu.harness.internal.workloads.skipping.Ladder;
import io.ibemu.harness.internal.workloads.skipping.Outcome;
import io.ibemu.harness.internal.workloads.skipping.Rehearsal;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** How a sample whose every run is huge is foretold from trials: by excerpts of its rounds, or by smaller sizes. */
final class Forecast {
    private static final int PACKET_BYTES = 4096;

    /** A message takes about as long to play as so many packets. */
    private static final int PACKETS_PER_MESSAGE = 10;

    /** An all-to-all of fewer, and of few rounds, is played until it is steady. */
    private static final long MANY_MESSAGES = 250_000;

    /** In a shorter excerpt, ranks have no time to drift apart, and it is a percent or more too quick. */
    private static final int EXCERPT_ROUNDS = 64;

    /** With fewer rounds than this, an excerpt has them all. */
    private static final int MANY_ROUNDS = 255;

    /** A run of less work is played as often as it takes to be steady. */
    private static final long HUGE_WORK = 1_000_000;

    /** No library changes its ways above this size, unless it is told to. */
    private static final int LEAST_PIECE_BYTES = 256 << 10;

    private final Sample sample;
    private final int ranks;
    private final int eagerBytes;
    private final boolean sharesPorts;

    /**
     * @param eagerBytes the largest message that any rank sends without a rendezvous
     * @param sharesPorts whether any ranks have the same port
     */
    Forecast(Sample sample, int eagerBytes, boolean sharesPorts) {
        this.sharesPorts = sharesPorts;
        this.sample = sample;
        this.eagerBytes = eagerBytes;
        ranks = sample.groups().size();
    }

    /** About the messages and packets of one run. */
    double runWork() {
        double packets = (double) sample.messages() * sample.messageBytes() / PACKET_BYTES;
        return sample.groups().count() * (messages() + packets);
    }

    double wholeWork() {
        return runWork() * (double) sample.loop().runs(0);
    }

    /** How long a unit of its work takes to play, against a packet. */
    double effort() {
        return 1 + (PACKETS_PER_MESSAGE - 1) * sample.groups().count() * (double) messages() / Math.max(1, runWork());
    }

    /** About the work of the trials. */
    double likelyWork() {
        Call call = sample.call();
        if (call == null || !hasExcerpts()) {
            return runWork() * (double) Ladder.leastClimbBytes(firstBytes()) / Math.max(1, sample.messageBytes());
        }
        return runWork() * share(call) * Excerpts.leastTrials(share(call));
    }

    /** Runs that overlap, or whose root moves, are not like one run alone. And trials must save half the work. */
    boolean isPossible() {
        Loop loop = sample.loop();
        boolean apart = sample.groups().count() == 1
                && loop.rootStep() == 0
                && (loop.barriers() == Loop.Barriers.EACH_RUN || ranks == 2);
        return apart
                && 2 * likelyWork() <= wholeWork()
                && (hasExcerpts() || (runWork() >= HUGE_WORK && Ladder.fits(firstBytes(), sample.messageBytes())));
    }

    /** @param player plays a trial, and gives the time of each rank whose clock counts */
    void make(Rehearsal rehearsal, BiConsumer<Step, Consumer<long[]>> player, Consumer<Optional<Outcome>> whenDone) {
        Call call = sample.call();
        if (call == null || !hasExcerpts()) {
            Rehearsal.Player rungs =
                    (bytes, then) -> player.accept(Step.trial(sample, group -> sample.exchange(group, bytes)), then);
            new Ladder(rehearsal, sample.messageBytes(), rungs, whenDone).climbFrom((int) firstBytes());
            return;
        }
        boolean isCut = share(call) < 1;
        Rehearsal.Player excerpts = (number, then) -> player.accept(
                Step.trial(sample, group -> isCut ? call.excerpt(group, EXCERPT_ROUNDS, number) : call.on(group)),
                then);
        new Excerpts(rehearsal, share(call), sample.loop().iterations(), excerpts, whenDone).play();
    }

    private boolean hasExcerpts() {
        Call call = sample.call();
        return call != null && call.likeRounds(ranks) > 0 && (share(call) < 1 || messages() >= MANY_MESSAGES);
    }

    /** The part of the rounds in an excerpt. What ranks on one port cost each other depends on their order, so they play all. */
    private double share(Call call) {
        int rounds = call.likeRounds(ranks);
        return rounds >= MANY_ROUNDS && !sharesPorts ? (double) EXCERPT_ROUNDS / rounds : 1;
    }

    private long messages() {
        Call call = sample.call();
        return call == null ? sample.messages() : call.messages(ranks);
    }

    /** The smallest size whose messages all go as those of the whole do. */
    private long firstBytes() {
        Call call = sample.call();
        long pieceBytes = Math.max(LEAST_PIECE_BYTES, 2L * eagerBytes);
        return Math.max(Ladder.LEAST_BYTES, pieceBytes * (call == null ? 1 : call.pieces(ranks)));
    }
}
