package io.ibemu.harness.internal.workloads.collectives;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;

/** A call of a collective with one size, on a group of a known number of ranks, and the algorithm that serves it. */
public final class Call {
    private static final int SCATTERED_PARTNERS = 32;
    private static final double GOLDEN_RATIO = 1.618033988749895;

    /** Where every rank talks to every other, connections grow with the square of this. */
    private static final int MAX_ALL_PAIRS_RANKS = 4096;

    private final Collective collective;
    private final Algorithm algorithm;
    private final int bytes;
    private final boolean inPlace;

    /** @param inPlace whether a rank's own block lies in the receive buffer already */
    Call(Collective collective, Algorithm algorithm, int bytes, boolean inPlace) {
        this.collective = collective;
        this.algorithm = algorithm;
        this.bytes = bytes;
        this.inPlace = inPlace;
    }

    public static Exchange barrier(Communicator comm) {
        return Rings.barrier(comm);
    }

    /** One rank's part. */
    public Exchange on(Communicator comm) {
        if (bytes == 0 && collective != Collective.BARRIER) {
            return Communicator.once(comm::returnAtOnce);
        }
        return switch (collective) {
            case ALLGATHER, ALLGATHERV -> ownBlock(comm).then(allGather(comm, bytes));
            case ALLREDUCE -> allReduce(comm);
            case ALLTOALL, ALLTOALLV -> allToAll(comm);
            case BARRIER -> barrier(comm);
            case BCAST -> broadcast(comm);
            case GATHER, GATHERV ->
                ownBlock(comm)
                        .then(algorithm == Algorithm.LINEAR ? Trees.toRoot(comm, bytes) : Trees.up(comm, bytes, true));
            case SCATTER, SCATTERV ->
                ownBlock(comm)
                        .then(
                                algorithm == Algorithm.LINEAR
                                        ? Trees.fromRoot(comm, bytes)
                                        : Trees.down(comm, bytes, true));
            case REDUCE -> reduce(comm);
            case REDUCE_LOCAL -> Communicator.once(() -> comm.add(bytes));
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> reduceScatter(comm);
        };
    }

    /** The same algorithm, on another size. */
    public Call withBytes(int otherBytes) {
        return new Call(collective, algorithm, otherBytes, inPlace);
    }

    /** Into how many messages it may cut its size, at most. */
    public int pieces(int ranks) {
        boolean cuts = algorithm == Algorithm.RING
                || algorithm == Algorithm.RABENSEIFNER
                || (collective == Collective.BCAST && algorithm == Algorithm.RECURSIVE_DOUBLING);
        return cuts && !collective.hasBlocks() ? ranks : 1;
    }

    /** About how many messages all ranks send. */
    public long messages(int ranks) {
        boolean toEach = algorithm == Algorithm.RING || isAllPairs();
        return (long) ranks * (toEach && bytes > 0 ? ranks - 1 : Integer.SIZE - Integer.numberOfLeadingZeros(ranks));
    }

    /** If its rounds only differ in whom they pair, so that some can stand for all: how many it has. Otherwise 0. */
    public int likeRounds(int ranks) {
        return bytes > 0 && collective.isAllToAll() && isAllPairs() ? (ranks - 2) / partners(ranks) + 1 : 0;
    }

    /**
     * Some of its {@link #likeRounds}: one from each of so many equal stretches. The place in the stretch moves on by the
     * golden ratio, so that it keeps step neither with a fabric's powers of two nor with another excerpt.
     */
    public Exchange excerpt(Communicator comm, int rounds, int number) {
        Exchange all = Rings.direct(comm, bytes, partners(comm.size), false);
        double stretch = (double) likeRounds(comm.size) / rounds;
        return round -> round < rounds
                && all.post((int) (stretch * (round + (round + number * (rounds + 1.0)) * GOLDEN_RATIO % 1)));
    }

    void checkLimits(int ranks, Origin origin) {
        if (collective.hasBlocks() && (long) ranks * bytes > Integer.MAX_VALUE) {
            throw new InputException(
                    origin,
                    "blocks of " + bytes + " bytes for " + ranks
                            + " ranks make a buffer of 2 GiB or more, which is the limit; use smaller sizes");
        }
        if (isAllPairs() && bytes > 0 && ranks > MAX_ALL_PAIRS_RANKS) {
            throw new InputException(
                    origin,
                    "blocks of " + bytes + " bytes go straight between every pair of ranks, and the limit for that is "
                            + MAX_ALL_PAIRS_RANKS + " ranks; use fewer, or an all-to-all of at most "
                            + Collective.SHORT_ALLTOALL_BYTES + " bytes");
        }
    }

    private boolean isAllPairs() {
        return collective.isAllToAll() ? algorithm != Algorithm.BRUCK : algorithm == Algorithm.PAIRWISE;
    }

    /** Those of each round of an all-to-all. */
    private int partners(int ranks) {
        return algorithm == Algorithm.LINEAR ? ranks : algorithm == Algorithm.SCATTERED ? SCATTERED_PARTNERS : 1;
    }

    private Exchange ownBlock(Communicator comm) {
        return Communicator.once(() -> {
            if (!inPlace && (!collective.hasRoot() || comm.self() == 0)) {
                comm.copy(bytes);
            }
        });
    }

    /** Bruck's algorithm stands in for recursive doubling where the ranks are no power of two. */
    private Exchange allGather(Communicator comm, int blockBytes) {
        if (algorithm == Algorithm.RING) {
            return Rings.passOn(comm, blockBytes, false);
        }
        return algorithm == Algorithm.RECURSIVE_DOUBLING && Integer.bitCount(comm.size) == 1
                ? new Hypercube(comm, true).doubleBlocks(blockBytes)
                : Rings.bruckAllGather(comm, blockBytes);
    }

    private Exchange allReduce(Communicator comm) {
        if (algorithm == Algorithm.RING) {
            return Rings.passOn(comm, piece(comm), true).then(Rings.passOn(comm, piece(comm), false));
        }
        Hypercube cube = new Hypercube(comm, false);
        Exchange sum = algorithm == Algorithm.RABENSEIFNER
                ? cube.addHalves(bytes, false).then(cube.spreadPieces(bytes))
                : cube.addWhole(bytes);
        return cube.fold(bytes).then(sum).then(cube.unfold(bytes));
    }

    private Exchange allToAll(Communicator comm) {
        return algorithm == Algorithm.BRUCK
                ? Rings.bruckAllToAll(comm, bytes)
                : ownBlock(comm).then(Rings.direct(comm, bytes, partners(comm.size), false));
    }

    /** A long message is scattered in pieces, which all then gather. */
    private Exchange broadcast(Communicator comm) {
        return switch (algorithm) {
            case BINOMIAL -> Trees.down(comm, bytes, false);
            case LINEAR -> Trees.fromRoot(comm, bytes);
            default -> Trees.down(comm, piece(comm), true).then(allGather(comm, piece(comm)));
        };
    }

    private Exchange reduce(Communicator comm) {
        if (algorithm == Algorithm.BINOMIAL) {
            return Trees.up(comm, bytes, false);
        }
        Hypercube cube = new Hypercube(comm, true);
        return cube.fold(bytes).then(cube.addHalves(bytes, false)).then(cube.gatherPieces(bytes));
    }

    private Exchange reduceScatter(Communicator comm) {
        if (algorithm != Algorithm.RECURSIVE_HALVING) {
            return ownBlock(comm)
                    .then(
                            algorithm == Algorithm.RING
                                    ? Rings.passOn(comm, bytes, true)
                                    : Rings.direct(comm, bytes, 1, true));
        }
        Hypercube cube = new Hypercube(comm, false);
        int allBytes = comm.size * bytes;
        return cube.fold(allBytes).then(cube.addHalves(allBytes, true)).then(cube.unfold(bytes));
    }

    private int piece(Communicator comm) {
        return (bytes + comm.size - 1) / comm.size;
    }
}
