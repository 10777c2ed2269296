package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.harness.internal.workloads.mpi.rank.Program;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;

/** One rank's way through the sizes and iterations. A collective has a barrier before each iteration, and not just the first. */
final class TimingLoop implements Program {
    private final Osu test;
    private final OsuScale scale;
    private final OsuOptions options;
    private final Rank rank;
    private final Exchange barrier;
    private final Exchange measured;
    private Exchange current;
    private int sizeIndex;
    private int sizeBytes;
    private int round;

    /** Negative during the warm-up. */
    private int iteration;

    private long startPs;
    private long timedPs;

    TimingLoop(Osu test, Rank rank) {
        this.test = test;
        this.rank = rank;
        scale = test.scale;
        options = scale.options();
        barrier = new Barrier(rank);
        measured = switch (options.benchmark()) {
            case LATENCY -> new PingPong(rank);
            case BW, MBW_MR -> new Window(rank, scale.pairs(), options.window(), false);
            case BIBW -> new Window(rank, 1, options.window(), true);
            case ALLTOALL -> new AllToAll(rank);
            case ALLREDUCE -> new AllReduce(rank);
        };
        current = barrier;
    }

    @Override
    public void start() {
        startSize();
        advance();
    }

    @Override
    public void completed(int cookie) {
        if (--current.pending == 0) {
            advance();
        }
    }

    @Override
    public String waitingFor() {
        return current == barrier
                ? "a barrier"
                : current.pending + " operations of " + options.benchmark().program() + " at " + sizeBytes + " bytes";
    }

    private void advance() {
        while (current.pending == 0) {
            if (current.post(round++, sizeBytes)) {
                continue;
            }
            if (current == barrier) {
                begin(measured);
            } else if (!nextIteration()) {
                rank.exit();
                return;
            }
        }
    }

    private boolean nextIteration() {
        if (iteration++ >= 0) {
            timedPs += test.nowPs() - startPs;
            test.timed(rank, test.nowPs() - startPs);
        }
        if (iteration < scale.iterationsOf(sizeBytes)) {
            begin(options.benchmark().isCollective() ? barrier : measured);
            return true;
        }
        test.sizeDone(rank, timedPs);
        if (++sizeIndex == options.sizes().size()) {
            return false;
        }
        startSize();
        return true;
    }

    private void startSize() {
        sizeBytes = options.sizes().get(sizeIndex);
        iteration = -scale.warmUpsOf(sizeBytes);
        timedPs = 0;
        begin(barrier);
    }

    private void begin(Exchange exchange) {
        current = exchange;
        round = 0;
        startPs = test.nowPs();
    }
}
