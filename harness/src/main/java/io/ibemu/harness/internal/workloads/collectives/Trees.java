package io.ibemu.harness.internal.workloads.collectives;

/**
 * Algorithms that have a root. In the binomial tree a rank's parent is itself less its lowest set bit, so the subtree of a
 * rank is a run of ranks that starts with it.
 */
final class Trees {
    private Trees() {}

    /** Down the tree, the largest subtree first: the same bytes to all, or a block for each rank of a subtree. */
    static Exchange down(Communicator comm, int bytes, boolean blocks) {
        return round -> {
            if (round >= comm.doublings()) {
                return false;
            }
            int distance = 1 << (comm.doublings() - 1 - round);
            int child = comm.self() + distance;
            if (Integer.lowestOneBit(comm.self()) == distance) {
                comm.receive(comm.self() - distance);
            } else if (comm.self() % (2 * distance) == 0 && child < comm.size) {
                comm.sendBlocking(child, blocks ? subtree(comm, child) * bytes : bytes);
            }
            return true;
        };
    }

    /** Up the tree: a block from each rank of a subtree, or their sum. */
    static Exchange up(Communicator comm, int bytes, boolean blocks) {
        return round -> {
            if (round >= comm.doublings()) {
                return false;
            }
            int distance = 1 << round;
            int child = comm.self() + distance;
            if (Integer.lowestOneBit(comm.self()) == distance) {
                comm.sendBlocking(comm.self() - distance, blocks ? subtree(comm, comm.self()) * bytes : bytes);
            } else if (comm.self() % (2 * distance) == 0 && child < comm.size) {
                comm.receiveAndAdd(child, blocks ? 0 : bytes);
            }
            return true;
        };
    }

    /** The root sends to each of the others. */
    static Exchange fromRoot(Communicator comm, int bytes) {
        return Communicator.once(() -> {
            if (comm.self() != 0) {
                comm.receive(0);
                return;
            }
            for (int peer = 1; peer < comm.size; peer++) {
                comm.send(peer, bytes);
            }
        });
    }

    /** Each of the others sends to the root. */
    static Exchange toRoot(Communicator comm, int bytes) {
        return Communicator.once(() -> {
            if (comm.self() != 0) {
                comm.sendBlocking(0, bytes);
                return;
            }
            for (int peer = 1; peer < comm.size; peer++) {
                comm.receive(peer);
            }
        });
    }

    private static int subtree(Communicator comm, int top) {
        return Math.min(Integer.lowestOneBit(top), comm.size - top);
    }
}
