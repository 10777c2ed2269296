package io.ibemu.harness.internal.workloads.timing;

import io.ibemu.harness.internal.workloads.latency.LatencyRecorder;
import io.ibemu.harness.internal.workloads.mpi.rc.RcSettings;
import io.ibemu.harness.internal.workloads.skipping.Skip;
import io.ibemu.harness.internal.workloads.skipping.Strand;
import io.ibemu.harness.internal.workloads.skipping.Strands;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;

/** Ranks that wait for each other, and so go through a sample at one rate. An operation is an iteration of them all. */
final class Party extends Strand {
    private final Sample sample;
    private final Timings timings;
    private final int size;

    /** Those that have opened the sample. */
    private final List<TimingLoop> ranks = new ArrayList<>();

    private int runs;
    private int finished;

    Party(Strands strands, Sample sample, Timings timings, int size) {
        super(strands);
        this.sample = sample;
        this.timings = timings;
        this.size = size;
    }

    /** The party of the rank at each place: its group or, where no barrier binds them, its pair. */
    static int of(int place, Sample sample) {
        int size = sample.groups().size();
        int pairs = sample.loop().barriers() == Loop.Barriers.NONE ? sample.streamingPairs() : 0;
        int member = place % size;
        return place - member + (pairs == 0 ? 0 : member < 2 * pairs ? member % pairs : pairs);
    }

    void join(TimingLoop rank) {
        ranks.add(rank);
    }

    /** One of its ranks has run an iteration. */
    void ran() {
        if (++runs == size) {
            runs = 0;
            advance(1);
        }
    }

    void rankFinished() {
        if (++finished == size) {
            end();
        }
    }

    /** A root that moves takes as many iterations to come round. */
    @Override
    protected long turn() {
        return sample.loop().rootStep() == 0 ? 1 : sample.groups().size();
    }

    @Override
    protected long left() {
        return finished > 0 || ranks.size() < size
                ? 0
                : ranks.stream().mapToLong(TimingLoop::left).min().orElseThrow();
    }

    @Override
    protected void mark() {
        ranks.forEach(TimingLoop::mark);
    }

    @Override
    protected boolean isSettled() {
        return ranks.stream().allMatch(TimingLoop::isSettled);
    }

    @Override
    protected void credit(Skip skip) {
        ranks.forEach(rank -> rank.skip((int) skip.operations()));
    }

    @Override
    protected List<LatencyRecorder> recorders() {
        return List.of(timings.latency);
    }

    /** A rank that waits for none, such as the root of short broadcasts, gets ever further ahead. */
    @Override
    protected long backlog() {
        IntSummaryStatistics iterations =
                ranks.stream().mapToInt(TimingLoop::iteration).summaryStatistics();
        return (long) iterations.getMax() - iterations.getMin();
    }

    @Override
    protected long timeoutPs() {
        return ackTimeoutPs(RcSettings.USUAL_RETRIES);
    }
}
