package io.ibemu.harness.internal.workloads.timing;

import io.ibemu.harness.internal.workloads.collectives.Call;
import io.ibemu.harness.internal.workloads.collectives.Communicator;
import io.ibemu.harness.internal.workloads.collectives.Exchange;
import io.ibemu.harness.internal.workloads.collectives.Groups;
import io.ibemu.harness.internal.workloads.mpi.rank.Program;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;
import io.ibemu.harness.internal.workloads.mpi.rank.Steadiness;
import io.ibemu.harness.internal.workloads.skipping.Count;
import java.util.Objects;

/** One rank's way through the steps and their iterations. */
final class TimingLoop implements Program {
    private enum Stage {
        /** All ranks meet before a step. */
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
    private Clocks clocks;
    private Loop loop;
    private Steadiness steadiness = Steadiness.PLAIN;
    private boolean exited;
    private Stage stage = Stage.OPENING;
    private int stepNumber;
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
        clocks = Objects.requireNonNull(series.step(0));
        loop = clocks.step.loop();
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
        return stage == Stage.RUN
                ? group.pending() + " operations of " + clocks.step.sample().title()
                : "a barrier";
    }

    int iteration() {
        return iteration;
    }

    /** The iterations after the present one, up to the end or to the meeting that follows the warm-up. */
    long left() {
        boolean meets = loop.limitPs() > 0 && (iteration < 0 || stage == Stage.SETTLING);
        return Math.max(0, (meets ? 0L : clocks.iterations()) - iteration - 1);
    }

    void mark() {
        runs.mark();
        runsPs.mark();
        steadiness.mark();
    }

    boolean isSettled() {
        return steadiness.isSettled();
    }

    /** Takes so many iterations as done, each as long as those since the {@link #mark}. The root stays in its turn. */
    void skip(int iterations) {
        double meanPs = (double) runsPs.inSample() / (double) Math.max(1, runs.inSample());
        int timed = Math.max(0, iteration + iterations) - Math.max(0, iteration);
        boolean endsWarmUp = iteration < 0 && iteration + iterations >= 0;
        timedPs = endsWarmUp ? Math.round(timed * meanPs) : timedPs + Math.round(iterations * meanPs);
        iteration += iterations;
        clocks.skipped(place, iterations, timed);
    }

    private Communicator current() {
        return stage == Stage.OPENING || stage == Stage.SETTLING ? world : group;
    }

    private void advance() {
        while (current().pending() == 0 && !exited) {
            Exchange exchange = stage == Stage.RUN ? measured : stage == Stage.BARRIER ? groupBarrier : worldBarrier;
            if (!exchange.post(round++)) {
                endStage();
            }
        }
    }

    private void endStage() {
        switch (stage) {
            case OPENING -> openStep();
            case SETTLING -> {
                if (isMember()) {
                    begin(Stage.BARRIER);
                } else {
                    closeStep();
                }
            }
            case BARRIER -> begin(Stage.RUN);
            case RUN -> endRun();
        }
    }

    private void openStep() {
        Clocks next = series.step(stepNumber++);
        if (next == null) {
            exit();
            return;
        }
        clocks = next;
        loop = clocks.step.loop();
        place = groups().placeOf(rank.number());
        if (isMember()) {
            group = new Communicator(rank, groups());
            groupBarrier = Call.barrier(group);
            measured = clocks.step.exchange().apply(group);
            iteration = -loop.warmUps();
            timedPs = 0;
            root = loop.firstRoot();
            group.root(root);
            steadiness = rank.watch();
            clocks.joined(place, this);
            begin(iteration == 0 && loop.limitPs() > 0 ? Stage.SETTLING : Stage.RUN);
        } else if (loop.limitPs() > 0) {
            begin(Stage.SETTLING);
        } else {
            closeStep();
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
        clocks.ran(place, elapsedPs, iteration++ >= 0);
        root += loop.rootStep();
        group.root(root);
        if (iteration == 0) {
            clocks.warmedUp(timedPs / loop.warmUps());
            timedPs = 0;
        }
        if (iteration == 0 && loop.limitPs() > 0) {
            series.strands().changed();
            begin(Stage.SETTLING);
        } else if (iteration < clocks.iterations()) {
            begin(loop.barriers() == Loop.Barriers.NONE ? Stage.RUN : Stage.BARRIER);
        } else {
            clocks.finished(place, timedPs);
            closeStep();
        }
    }

    private void closeStep() {
        begin(Stage.OPENING);
        if (clocks.step.isLast()) {
            exit();
        }
    }

    private void exit() {
        exited = true;
        rank.exit();
    }

    private Groups groups() {
        return clocks.step.sample().groups();
    }

    private boolean isMember() {
        return place < groups().members();
    }

    private void begin(Stage next) {
        stage = next;
        round = 0;
        startPs = series.playedPs();
    }
}
