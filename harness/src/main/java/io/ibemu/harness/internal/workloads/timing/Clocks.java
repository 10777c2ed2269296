package io.ibemu.harness.internal.workloads.timing;

import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.skipping.Strands;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The ranks' clocks during one step: what they have timed, and who waits for whom. A rank goes by its place in the groups. */
final class Clocks {
    final Step step;
    private final Sample sample;
    private final Timings[] timings;
    private final Party[] parties;
    private final long[] totalsPs;
    private final Consumer<Clocks> whenDone;
    private int ranksDone;
    private long iterationsDone;
    private long slowestWarmUpPs;

    Clocks(Step step, Strands strands, Consumer<Clocks> whenDone) {
        this.step = step;
        this.whenDone = whenDone;
        sample = step.sample();
        timings = new Timings[sample.reportsEachGroup() ? sample.groups().count() : 1];
        Arrays.setAll(timings, group -> new Timings(sample.isRoundTrip()));
        parties = new Party[sample.groups().members()];
        totalsPs = new long[parties.length];
        int[] sizes = new int[parties.length];
        for (int place = 0; place < parties.length; place++) {
            sizes[Party.of(place, sample)]++;
        }
        for (int place = 0; place < parties.length; place++) {
            int first = Party.of(place, sample);
            parties[place] =
                    first < place ? parties[first] : new Party(strands, sample, timingsOf(place), sizes[place]);
            parties[place].begin();
        }
    }

    /** If the step has a limit of time, the number holds once all ranks have warmed up. */
    int iterations() {
        return step.loop().iterationsOf(slowestWarmUpPs);
    }

    double progress() {
        return Math.min(
                1, (double) iterationsDone / parties.length / (step.loop().warmUps() + iterations()));
    }

    void joined(int place, TimingLoop rank) {
        parties[place].join(rank);
    }

    /** A rank has run an iteration, which is timed or part of the warm-up. */
    void ran(int place, long elapsedPs, boolean timed) {
        iterationsDone++;
        if (hasLatency(place) && timed) {
            timingsOf(place).addIteration(elapsedPs);
        } else if (hasLatency(place)) {
            timingsOf(place).addWarmUp(elapsedPs);
        }
        parties[place].ran();
    }

    /** It has skipped some iterations, of which so many were timed. */
    void skipped(int place, int iterations, int timed) {
        iterationsDone += iterations;
        if (hasLatency(place)) {
            timingsOf(place).latency.credit(timed);
        }
    }

    /** It has ended its warm-up, whose iterations took so long each. */
    void warmedUp(long iterationPs) {
        slowestWarmUpPs = Math.max(slowestWarmUpPs, iterationPs);
    }

    /** It has finished, with so much time in its timed runs. */
    void finished(int place, long timedPs) {
        if (isClocked(place)) {
            timingsOf(place).addRank(iterations(), timedPs);
            totalsPs[place] = timedPs;
        }
        parties[place].rankFinished();
        if (++ranksDone == parties.length) {
            whenDone.accept(this);
        }
    }

    /** The time in the timed runs of each rank whose clock counts. */
    long[] totalsPs() {
        return IntStream.range(0, totalsPs.length)
                .filter(this::isClocked)
                .mapToLong(place -> totalsPs[place])
                .toArray();
    }

    List<Row> rows() {
        return IntStream.range(0, timings.length)
                .mapToObj(group -> sample.row(timings[group], group))
                .toList();
    }

    private boolean hasLatency(int place) {
        return isClocked(place) && sample.streamingPairs() == 0;
    }

    private boolean isClocked(int place) {
        return place % sample.groups().size() < sample.clockedRanks();
    }

    private Timings timingsOf(int place) {
        return timings[timings.length == 1 ? 0 : place / sample.groups().size()];
    }
}
