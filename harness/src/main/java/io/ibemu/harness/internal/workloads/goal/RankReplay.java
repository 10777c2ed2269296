package io.ibemu.harness.internal.workloads.goal;

import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.harness.internal.workloads.mpi.rank.Computation;
import io.ibemu.harness.internal.workloads.mpi.rank.Program;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;
import java.util.List;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.IntArrayQueue;

/** Issues each of a rank's operations once its requirements are met. An operation's index is its cookie. */
final class RankReplay implements Program {
    private static final int COMPLETE = -1;

    private final Replay replay;
    private final Rank rank;
    private final List<Operation> operations;
    private final Int2ObjectHashMap<Worker> workers = new Int2ObjectHashMap<>();

    /** For each operation, its unmet requirements, or {@link #COMPLETE}. */
    private final int[] unmet;

    private int left;

    RankReplay(Replay replay, Rank rank, List<Operation> operations) {
        this.replay = replay;
        this.rank = rank;
        this.operations = operations;
        unmet = operations.stream()
                .mapToInt(operation -> operation.requirements)
                .toArray();
        left = unmet.length;
    }

    @Override
    public void start() {
        for (int index = 0; index < unmet.length; index++) {
            if (unmet[index] == 0) {
                issue(index);
            }
        }
        if (left == 0) {
            rank.exit();
        }
    }

    @Override
    public void started(int index) {
        release(index, true);
    }

    @Override
    public void completed(int index) {
        unmet[index] = COMPLETE;
        replay.operationCompleted();
        release(index, false);
        if (--left == 0) {
            rank.exit();
        }
    }

    @Override
    public String waitingFor() {
        int index = 0;
        while (unmet[index] != 0) {
            index++;
        }
        return operations.get(index) + " on line " + operations.get(index).line;
    }

    private void release(int index, boolean atStart) {
        for (Operation.Dependent each = operations.get(index).dependents; each != null; each = each.next()) {
            if (each.forStart() == atStart && --unmet[each.index()] == 0) {
                issue(each.index());
            }
        }
    }

    private void issue(int index) {
        Operation operation = operations.get(index);
        switch (operation.kind) {
            case SEND -> rank.send(operation.peer, operation.tag, (int) operation.amount, index);
            case RECV -> rank.receive(operation.peer, operation.tag, index);
            case CALC -> {
                if (operation.cpu == 0) {
                    rank.compute(operation.amount, index);
                } else {
                    worker(operation.cpu).add(index);
                }
            }
        }
    }

    private Worker worker(int cpu) {
        Worker worker = workers.get(cpu);
        if (worker == null) {
            worker = new Worker();
            workers.put(cpu, worker);
        }
        return worker;
    }

    /** A further thread of the rank, for the calcs of one {@code cpu} other than 0. */
    private final class Worker extends Task {
        private final IntArrayQueue calcs = new IntArrayQueue(-1);
        private final Computation computation = new Computation();

        Worker() {
            super(rank.device().machine().nextCpu(), Priority.THREAD);
        }

        void add(int index) {
            calcs.addInt(index);
            if (calcs.size() == 1) {
                wake();
            }
        }

        @Override
        protected long begin() {
            if (computation.isDone()) {
                computation.start(operations.get(calcs.peekInt()).amount);
                started(calcs.peekInt());
            }
            return computation.nextSlicePs();
        }

        @Override
        protected boolean finish() {
            if (computation.isDone() && !replay.hasEnded()) {
                completed(calcs.pollInt());
            }
            return !calcs.isEmpty() && !replay.hasEnded();
        }
    }
}
