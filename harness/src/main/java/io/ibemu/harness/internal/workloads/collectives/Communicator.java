package io.ibemu.harness.internal.workloads.collectives;

import io.ibemu.harness.internal.workloads.mpi.rank.Message;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;

/**
 * One rank's view of its group, and the operations that it has under way there. Peers are numbered from the root, and
 * round the ring: to an algorithm the root is always 0, and the one before it -1.
 */
public final class Communicator {
    private static final int DATA_TAG = 0;

    final int size;
    private final Rank rank;
    private final Groups groups;
    private final int firstPlace;
    private final int member;
    private int root;
    private int pending;

    /** What this round brings in that is still to be added. */
    private int unreducedBytes;

    public Communicator(Rank rank, Groups groups) {
        this.rank = rank;
        this.groups = groups;
        size = groups.size();
        int place = groups.placeOf(rank.number());
        member = place % size;
        firstPlace = place - member;
    }

    /** The root of the calls to come. */
    public void root(int number) {
        root = number % size;
    }

    public int pending() {
        return pending;
    }

    /** Hears that one of its operations has completed. */
    public void completed() {
        if (--pending == 0 && unreducedBytes > 0) {
            add(unreducedBytes);
            unreducedBytes = 0;
        }
    }

    int self() {
        return Math.floorMod(member - root, size);
    }

    /** How many doublings reach all ranks. */
    int doublings() {
        return Integer.SIZE - Integer.numberOfLeadingZeros(size - 1);
    }

    void send(int peer, int bytes) {
        pending++;
        rank.send(rankOf(peer), DATA_TAG, bytes, 0);
    }

    /** A send that is all of its round. */
    void sendBlocking(int peer, int bytes) {
        pending++;
        rank.sendBlocking(rankOf(peer), DATA_TAG, bytes, Message.ANY_RAIL, 0);
    }

    /** One send of a window. */
    void stream(int peer, int bytes) {
        pending++;
        rank.stream(rankOf(peer), DATA_TAG, bytes, 0);
    }

    void receive(int peer) {
        pending++;
        rank.receive(rankOf(peer), DATA_TAG, 0);
    }

    /** Receives a vector, and adds it to this rank's own as the round ends. */
    void receiveAndAdd(int peer, int bytes) {
        receive(peer);
        unreducedBytes += bytes;
    }

    void signal(int peer) {
        pending++;
        rank.send(rankOf(peer), Message.CONTROL_TAG, 0, 0);
    }

    void awaitSignal(int peer) {
        pending++;
        rank.receive(rankOf(peer), Message.CONTROL_TAG, 0);
    }

    void copy(long bytes) {
        compute(rank.costs().copyPs(bytes));
    }

    /** Copies blocks that do not lie in a row. */
    void copyBlocks(int blocks, int blockBytes) {
        compute(blocks * rank.costs().blockPs + rank.costs().copyPs((long) blocks * blockBytes));
    }

    void add(int bytes) {
        compute(rank.costs().reducePs(bytes));
    }

    /** A call that has nothing to move costs what a send does above the transport. */
    void returnAtOnce() {
        compute(rank.costs().sendPs);
    }

    /** An exchange of one round, for work that a rank does by itself. */
    static Exchange once(Runnable work) {
        return round -> {
            if (round == 0) {
                work.run();
            }
            return round == 0;
        };
    }

    private void compute(long durationPs) {
        pending++;
        rank.compute(durationPs, 0);
    }

    private int rankOf(int peer) {
        return groups.rankAt(firstPlace + Math.floorMod(peer + root, size));
    }
}
