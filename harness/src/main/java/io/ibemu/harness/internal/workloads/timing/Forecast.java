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

    /** An all-to-all is huge from 256 ranks on. */
    private static final long MANY_MESSAGES = 65_000;

    private static final int EXCERPT_ROUNDS = 32;

    /** With fewer rounds than this, an excerpt has them all. */
    private static final int MANY_ROUNDS = 4 * EXCERPT_ROUNDS;

    /** A run of less work is played as often as it takes to be steady. */
    private static final long HUGE_WORK = 1_000_000;

    /** No library changes its ways above this size, unless it is told to. */
    private static final int LEAST_PIECE_BYTES = 256 << 10;

    private final Sample sample;
    private final int ranks;
    private final int eagerBytes;

    /** @param eagerBytes the largest message that any rank sends without a rendezvous */
    Forecast(Sample sample, int eagerBytes) {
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

    /** About the work of the trials, if it {@link #isPossible}. */
    double likelyWork() {
        Call call = sample.call();
        if (call == null || !hasExcerpts()) {
            return runWork() * (double) Ladder.leastClimbBytes(firstBytes()) / sample.messageBytes();
        }
        return runWork() * Math.min(1, (double) MANY_ROUNDS / call.likeRounds(ranks));
    }

    /** Runs that overlap, or whose root moves, are not like one run alone. */
    boolean isPossible() {
        Loop loop = sample.loop();
        boolean apart = sample.groups().count() == 1
                && loop.rootStep() == 0
                && (loop.barriers() == Loop.Barriers.EACH_RUN || ranks == 2);
        return apart && (hasExcerpts() || (runWork() >= HUGE_WORK && Ladder.fits(firstBytes(), sample.messageBytes())));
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
        int rounds = call.likeRounds(ranks);
        boolean isCut = rounds >= MANY_ROUNDS;
        Rehearsal.Player excerpts = (number, then) -> player.accept(
                Step.trial(sample, group -> isCut ? call.excerpt(group, EXCERPT_ROUNDS, number) : call.on(group)),
                then);
        new Excerpts(rehearsal, messages(), isCut ? (double) EXCERPT_ROUNDS / rounds : 1, excerpts, whenDone).play();
    }

    private boolean hasExcerpts() {
        Call call = sample.call();
        return call != null && call.likeRounds(ranks) > 0 && messages() >= MANY_MESSAGES;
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
