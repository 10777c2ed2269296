package io.ibemu.harness.internal.workloads.pattern;

import io.ibemu.core.kapi.kernel.RandomStream;

/** Who sends to whom. Hosts are numbered by their place in the workload's list. */
enum TrafficPattern {
    /** Each host sends to one other, and receives from one. */
    PERMUTATION,
    /** All hosts send to the first. */
    INCAST,
    /** Each host sends to another, drawn anew each round. */
    UNIFORM,
    /** Each host sends to every other, starting with the next. */
    ALL_TO_ALL;

    /** The destination of a sender's n-th flow, counted over all rounds. */
    @FunctionalInterface
    interface Destinations {
        int of(int sender, long flow);
    }

    private static final int MINSTD_MULTIPLIER = 48_271;

    public int flowsPerRound(int sender, int hosts) {
        return switch (this) {
            case PERMUTATION, UNIFORM -> 1;
            case INCAST -> sender == 0 ? 0 : 1;
            case ALL_TO_ALL -> hosts - 1;
        };
    }

    public Destinations destinations(int hosts, long seed) {
        return switch (this) {
            case PERMUTATION -> {
                int[] target = cycle(hosts, seed);
                yield (sender, flow) -> target[sender];
            }
            case INCAST -> (sender, flow) -> 0;
            case UNIFORM ->
                (sender, flow) -> (sender
                                + 1
                                + new RandomStream(seed + ((flow * hosts + sender) << 16), "uniform")
                                        .nextInt(hosts - 1))
                        % hosts;
            case ALL_TO_ALL -> (sender, flow) -> (sender + 1 + (int) (flow % (hosts - 1))) % hosts;
        };
    }

    /** Sattolo's shuffle, so that no host sends to itself, on C++'s minstd_rand, so that other simulators can repeat it. */
    private static int[] cycle(int hosts, long seed) {
        int[] target = new int[hosts];
        for (int i = 0; i < hosts; i++) {
            target[i] = i;
        }
        long x = Math.max(1, Math.floorMod(seed, Integer.MAX_VALUE));
        for (int i = hosts - 1; i > 0; i--) {
            x = x * MINSTD_MULTIPLIER % Integer.MAX_VALUE;
            int other = (int) (x % i);
            int swapped = target[i];
            target[i] = target[other];
            target[other] = swapped;
        }
        return target;
    }
}
