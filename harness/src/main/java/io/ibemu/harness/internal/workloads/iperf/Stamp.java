package io.ibemu.harness.internal.workloads.iperf;

/** What a datagram carries in its mark: the loop's time at its write, its number, and whether it counts. */
final class Stamp {
    /** This leaves room for an age of 281 s, and a test has given up by then. */
    private static final int LOW_BITS = 16;

    private static final int NUMBERS = 1 << (LOW_BITS - 1);

    private Stamp() {}

    static long of(long playedPs, long number, boolean counts) {
        return playedPs << LOW_BITS | (number % NUMBERS) << 1 | (counts ? 1 : 0);
    }

    static boolean counts(long stamp) {
        return (stamp & 1) != 0;
    }

    static long agePs(long stamp, long playedPs) {
        return ((playedPs - (stamp >>> LOW_BITS)) << LOW_BITS) >>> LOW_BITS;
    }

    /** How many datagrams were written between two. */
    static long between(long earlier, long later) {
        return ((later >>> 1) - (earlier >>> 1) - 1) & (NUMBERS - 1);
    }
}
