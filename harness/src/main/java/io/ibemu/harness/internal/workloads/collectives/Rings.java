package io.ibemu.harness.internal.workloads.collectives;

/** Algorithms in which every rank does the same, with the ranks so many places before and after it. */
final class Rings {
    private Rings() {}

    /** The dissemination barrier: in round k each rank signals the one 2^k places on. */
    static Exchange barrier(Communicator comm) {
        return round -> {
            if (round >= comm.doublings()) {
                return false;
            }
            comm.awaitSignal(comm.self() - (1 << round));
            comm.signal(comm.self() + (1 << round));
            return true;
        };
    }

    /** Blocks go from neighbour to neighbour until each has been all the way round. */
    static Exchange passOn(Communicator comm, int blockBytes, boolean adds) {
        return round -> {
            if (round >= comm.size - 1) {
                return false;
            }
            comm.receiveAndAdd(comm.self() - 1, adds ? blockBytes : 0);
            comm.send(comm.self() + 1, blockBytes);
            return true;
        };
    }

    /** A block goes straight to every other rank, to so many of them in each round. */
    static Exchange direct(Communicator comm, int blockBytes, int partners, boolean adds) {
        return round -> {
            int first = 1 + round * partners;
            int end = Math.min(comm.size, first + partners);
            for (int distance = first; distance < end; distance++) {
                comm.receiveAndAdd(comm.self() - distance, adds ? blockBytes : 0);
            }
            for (int distance = first; distance < end; distance++) {
                comm.send(comm.self() + distance, blockBytes);
            }
            return first < comm.size;
        };
    }

    /**
     * A rank rotates its blocks. Round k packs, passes on and unpacks those whose index has bit k set, and a last one
     * puts them all in order.
     */
    static Exchange bruckAllToAll(Communicator comm, int blockBytes) {
        return round -> {
            if (round == 0) {
                comm.copy((long) comm.size * blockBytes);
            }
            if (round < comm.doublings()) {
                int distance = 1 << round;
                int blocks = comm.size / (2 * distance) * distance + Math.max(0, comm.size % (2 * distance) - distance);
                comm.copyBlocks(2 * blocks, blockBytes);
                comm.receive(comm.self() - distance);
                comm.send(comm.self() + distance, blocks * blockBytes);
            } else if (round == comm.doublings()) {
                comm.copyBlocks(comm.size, blockBytes);
            }
            return round <= comm.doublings();
        };
    }

    /** Each round doubles the blocks that a rank has, and a last one puts them in order. */
    static Exchange bruckAllGather(Communicator comm, int blockBytes) {
        return round -> {
            if (round < comm.doublings()) {
                int distance = 1 << round;
                comm.receive(comm.self() + distance);
                comm.send(comm.self() - distance, Math.min(distance, comm.size - distance) * blockBytes);
            } else if (round == comm.doublings()) {
                comm.copy((long) comm.size * blockBytes);
            }
            return round <= comm.doublings();
        };
    }
}
