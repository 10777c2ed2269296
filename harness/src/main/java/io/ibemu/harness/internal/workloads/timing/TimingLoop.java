package io.ibemu.harness.internal.workloads.timing;

import io.ibemu.harness.internal.workloads.collectives.Call;
import io.ibemu.harness.internal.workloads.collectives.Communicator;
import io.ibemu.harness.internal.workloads.collectives.Exchange;
import io.ibemu.harness.internal.workloads.collectives.Groups;
import io.ibemu.harness.internal.workloads.mpi.rank.Program;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;
import io.ibemu.harness.internal.workloads.skipping.Count;

/** One rank's way through the samples and their iterations. */
final class TimingLoop implements Program {
    private enum Stage {
        /** All ranks meet before a sample. */
        OPENING,
        /** They meet again after the warm-up, if the sample has a limit of time. */
        SETTLING,
        BARRIER,
        RUN
    }

    private final Series series;
    private final Rank rank;
    private final Communicator world;
    private final Exchange worldBarrier;
    private final Count runs = new Count();
    private final Count runsPs = new Count();
    private Communicator group;
    private Exchange groupBarrier;
    private Exchange measured;
    private Sample sample;
    private Loop loop;
    private Stage stage = Stage.OPENING;
    private int sampleIndex;
    private int place;
    private int round;

    /** Negative during the warm-up. */
    private int iteration;

    private int root;
    private int rehearsed;
    private long startPs;
    private long timedPs;

    TimingLoop(Series series, Rank rank) {
        this.series = series;
        this.rank = rank;
        world = new Communicator(rank, Groups.world(series.size()));
        worldBarrier = Call.barrier(world);
        group = world;
        groupBarrier = worldBarrier;
        measured = worldBarrier;
        sample = series.samples.get(0);
        loop = sample.loop();
    }

    @Override
    public void start() {
        advance();
    }

    @Override
    public void completed(int cookie) {
        current().completed();
        advance();
    }

    @Override
    public String waitingFor() {
        return stage == Stage.RUN ? group.pending() + " operations of " + sample.title() : "a barrier";
    }

    int iteration() {
        return iteration;
    }

    /** The iterations after the present one, up to the end or to the meeting that follows the warm-up. */
    long left() {
        boolean meets = loop.limitPs() > 0 && (iteration < 0 || stage == Stage.SETTLING);
        return Math.max(0, (meets ? 0L : series.iterations()) - iteration - 1);
    }

    void mark() {
        runs.mark();
        runsPs.mark();
    }

    /** Takes so many iterations as done, each as long as those since the {@link #mark}. The root stays in its turn. */
    void skip(int iterations) {
        double meanPs = (double) runsPs.inSample() / (double) Math.max(1, runs.inSample());
        int timed = Math.max(0, iteration + iterations) - Math.max(0, iteration);
        boolean endsWarmUp = iteration < 0 && iteration + iterations >= 0;
        timedPs = endsWarmUp ? Math.round(timed * meanPs) : timedPs + Math.round(iterations * meanPs);
        iteration += iterations;
        series.skipped(place, timed);
    }

    private Communicator current() {
        return stage == Stage.OPENING || stage == Stage.SETTLING ? world : group;
    }

    private void advance() {
        while (current().pending() == 0 && sampleIndex < series.samples.size()) {
            Exchange exchange = stage == Stage.RUN ? measured : stage == Stage.BARRIER ? groupBarrier : worldBarrier;
            if (!exchange.post(round++)) {
                endStage();
            }
        }
    }

    private void endStage() {
        switch (stage) {
            case OPENING -> openSample();
            case SETTLING -> {
                if (isMember()) {
                    begin(Stage.BARRIER);
                } else {
                    closeSample();
                }
            }
            case BARRIER -> begin(Stage.RUN);
            case RUN -> endRun();
        }
    }

    private void openSample() {
        sample = series.samples.get(sampleIndex);
        loop = sample.loop();
        place = sample.groups().placeOf(rank.number());
        if (isMember()) {
            group = new Communicator(rank, sample.groups());
            groupBarrier = Call.barrier(group);
            measured = sample.exchange(group);
            iteration = -loop.warmUps();
            timedPs = 0;
            root = loop.firstRoot();
            group.root(root);
            series.joined(place, this);
            begin(iteration == 0 && loop.limitPs() > 0 ? Stage.SETTLING : Stage.RUN);
        } else if (loop.limitPs() > 0) {
            begin(Stage.SETTLING);
        } else {
            closeSample();
        }
    }

    private void endRun() {
        if (rehearsed++ < loop.rehearsals()) {
            begin(loop.barriers() == Loop.Barriers.EACH_RUN ? Stage.BARRIER : Stage.RUN);
            return;
        }
        rehearsed = 0;
        long elapsedPs = series.playedPs() - startPs;
        timedPs += elapsedPs;
        runs.add(1);
        runsPs.add(elapsedPs);
        series.ran(place, elapsedPs, iteration++ >= 0);
        root += loop.rootStep();
        group.root(root);
        if (iteration == 0) {
            series.warmedUp(timedPs / loop.warmUps());
            timedPs = 0;
        }
        if (iteration == 0 && loop.limitPs() > 0) {
            begin(Stage.SETTLING);
        } else if (iteration < series.iterations()) {
            begin(loop.barriers() == Loop.Barriers.NONE ? Stage.RUN : Stage.BARRIER);
        } else {
            series.finished(place, timedPs);
            closeSample();
        }
    }

    private void closeSample() {
        begin(Stage.OPENING);
        if (++sampleIndex == series.samples.size()) {
            rank.exit();
        }
    }

    private boolean isMember() {
        return place < sample.groups().members();
    }

    private void begin(Stage next) {
        stage = next;
        round = 0;
        startPs = series.playedPs();
    }
}
