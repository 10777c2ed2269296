package io.ibemu.harness.internal.workloads.goal;

import io.ibemu.core.kapi.event.Timer;
import io.ibemu.harness.internal.workloads.mpi.rank.Message;
import io.ibemu.harness.internal.workloads.mpi.rank.Program;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;
import java.util.List;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.IntArrayQueue;

/**
 * Issues each of a rank's operations once its requirements are met and its {@code cpu} is free. An operation's index is
 * its cookie.
 *
 * <p>If all the rank's messages are on {@code cpu 0}, that is the rank's own thread. Otherwise the thread only serves the
 * library, so that no calc holds up the messages of another {@code cpu}.
 */
final class RankReplay implements Program {
    private static final int COMPLETE = -1;

    private final Replay replay;
    private final Rank rank;
    private final List<Operation> operations;
    private final boolean threadIsCpu0;
    private final Int2ObjectHashMap<Stream> streams = new Int2ObjectHashMap<>();

    /** For each operation, its unmet requirements, or {@link #COMPLETE}. */
    private final int[] unmet;

    private int left;

    RankReplay(Replay replay, Rank rank, List<Operation> operations) {
        this.replay = replay;
        this.rank = rank;
        this.operations = operations;
        threadIsCpu0 =
                operations.stream().allMatch(operation -> operation.kind == Operation.Kind.CALC || operation.cpu == 0);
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
        Operation operation = operations.get(index);
        if (operation.kind == Operation.Kind.SEND && !isOnThread(operation)) {
            stream(operation.cpu).next();
        }
    }

    /** A receive is posted at once, but its message is taken only when its cpu is free. */
    @Override
    public void completed(int index) {
        Operation operation = operations.get(index);
        if (operation.kind == Operation.Kind.RECV && !isOnThread(operation)) {
            stream(operation.cpu).add(index);
        } else {
            complete(index);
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

    private void complete(int index) {
        unmet[index] = COMPLETE;
        replay.operationCompleted(operations.get(index));
        release(index, false);
        if (--left == 0) {
            rank.exit();
        }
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
        if (operation.kind == Operation.Kind.RECV) {
            rank.receive(operation.peer, operation.tag, index);
        } else if (!isOnThread(operation)) {
            stream(operation.cpu).add(index);
        } else if (operation.kind == Operation.Kind.SEND) {
            send(index);
        } else {
            rank.compute(operation.amount, index);
        }
    }

    private void send(int index) {
        Operation operation = operations.get(index);
        int rail = replay.namesRails() ? operation.nic : Message.ANY_RAIL;
        rank.sendBlocking(operation.peer, operation.tag, (int) operation.amount, rail, index);
    }

    private boolean isOnThread(Operation operation) {
        return threadIsCpu0 && operation.cpu == 0;
    }

    private Stream stream(int cpu) {
        Stream stream = streams.get(cpu);
        if (stream == null) {
            stream = new Stream();
            streams.put(cpu, stream);
        }
        return stream;
    }

    /** A {@code cpu} that is no core of the host, such as a stream of a GPU. It serves its operations one at a time. */
    private final class Stream {
        private final IntArrayQueue waiting = new IntArrayQueue(-1);
        private final Timer timer = new Timer(rank.device().machine().loop(), this::step);
        private boolean computing;

        void add(int index) {
            waiting.addInt(index);
            if (waiting.size() == 1) {
                timer.setAfter(0);
            }
        }

        /** The oldest operation has let go of it. */
        void next() {
            waiting.pollInt();
            if (!waiting.isEmpty()) {
                timer.setAfter(0);
            }
        }

        private void step() {
            if (replay.hasEnded()) {
                return;
            }
            int index = waiting.peekInt();
            Operation operation = operations.get(index);
            if (operation.kind == Operation.Kind.SEND) {
                send(index);
            } else if (operation.kind == Operation.Kind.CALC && !computing) {
                computing = true;
                timer.setAfter(operation.amount);
                release(index, true);
            } else {
                computing = false;
                next();
                complete(index);
            }
        }
    }
}
