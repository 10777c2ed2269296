package io.ibemu.harness.internal.workloads.timing;

import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.mpi.rank.Launch;
import io.ibemu.harness.internal.workloads.mpi.rank.MpiJob;
import io.ibemu.harness.internal.workloads.mpi.rank.Program;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;
import java.util.List;

/** A benchmark: its samples, one after another. Each begins with a barrier of all ranks, so they never overlap. */
public final class Series extends MpiJob {
    final List<Sample> samples;
    private Timings[] timings = new Timings[0];

    /** That of the rank at each place. */
    private Party[] parties = new Party[0];

    private int done;
    private int ranksDone;
    private long iterationsDone;
    private long slowestWarmUpPs;

    public Series(WorkloadContext context, Launch launch, List<Sample> samples) {
        super(context, launch, false);
        this.samples = samples;
    }

    @Override
    protected void starting() {
        openSample();
        strands().allowSkips(true);
    }

    @Override
    protected Program program(Rank rank) {
        return new TimingLoop(this, rank);
    }

    @Override
    public double progress() {
        if (done == samples.size()) {
            return 1;
        }
        double ofSample = (double) sample().groups().members() * iterations();
        return (done + Math.min(1, iterationsDone / ofSample)) / samples.size();
    }

    @Override
    public boolean measuresLatency() {
        return samples.stream().allMatch(Sample::isRoundTrip);
    }

    /** A rank has ended its warm-up, whose iterations took so long each. */
    void warmedUp(long iterationPs) {
        slowestWarmUpPs = Math.max(slowestWarmUpPs, iterationPs);
        if (sample().loop().limitPs() > 0) {
            strands().changed();
        }
    }

    /** Those of this sample. If it has a limit of time, the number holds once all ranks have warmed up. */
    int iterations() {
        Loop loop = sample().loop();
        boolean limited = loop.limitPs() > 0 && slowestWarmUpPs > 0;
        return limited ? (int) Math.min(loop.iterations(), 1 + loop.limitPs() / slowestWarmUpPs) : loop.iterations();
    }

    /** The rank at a place of the groups begins the sample. */
    void joined(int place, TimingLoop rank) {
        parties[place].join(rank);
    }

    /** It has run an iteration, which is timed or part of the warm-up. */
    void ran(int place, long elapsedPs, boolean timed) {
        iterationsDone += timed ? 1 : 0;
        if (hasLatency(place) && timed) {
            timingsOf(place).addIteration(elapsedPs);
        } else if (hasLatency(place)) {
            timingsOf(place).addWarmUp(elapsedPs);
        }
        parties[place].ran();
    }

    /** It has skipped so many timed iterations. */
    void skipped(int place, int iterations) {
        iterationsDone += iterations;
        if (hasLatency(place)) {
            timingsOf(place).latency.credit(iterations);
        }
    }

    /** It has finished the sample, with so much time in its timed runs. */
    void finished(int place, long timedPs) {
        if (isClocked(place)) {
            timingsOf(place).addRank(iterations(), timedPs);
        }
        parties[place].rankFinished();
        if (++ranksDone < sample().groups().members()) {
            return;
        }
        for (int group = 0; group < timings.length; group++) {
            addRow(sample().row(timings[group], group));
        }
        if (++done < samples.size()) {
            openSample();
        }
    }

    private void openSample() {
        timings = new Timings[sample().reportsEachGroup() ? sample().groups().count() : 1];
        for (int group = 0; group < timings.length; group++) {
            timings[group] = new Timings(sample().isRoundTrip());
        }
        formParties();
        ranksDone = 0;
        iterationsDone = 0;
        slowestWarmUpPs = 0;
    }

    /** A party goes by its first place. */
    private void formParties() {
        parties = new Party[sample().groups().members()];
        int[] sizes = new int[parties.length];
        for (int place = 0; place < parties.length; place++) {
            sizes[Party.of(place, sample())]++;
        }
        for (int place = 0; place < parties.length; place++) {
            int first = Party.of(place, sample());
            parties[place] = first < place ? parties[first] : new Party(this, sample(), timingsOf(place), sizes[place]);
            parties[place].begin();
        }
    }

    private Sample sample() {
        return samples.get(done);
    }

    private boolean hasLatency(int place) {
        return isClocked(place) && sample().streamingPairs() == 0;
    }

    private boolean isClocked(int place) {
        return place % sample().groups().size() < sample().clockedRanks();
    }

    private Timings timingsOf(int place) {
        return timings[timings.length == 1 ? 0 : place / sample().groups().size()];
    }
}
