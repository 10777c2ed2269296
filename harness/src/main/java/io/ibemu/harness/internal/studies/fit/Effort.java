package io.ibemu.harness.internal.studies.fit;

import io.ibemu.harness.internal.input.measured.Option;
import io.ibemu.harness.internal.input.measured.Shape;

/**
 * How much of each test is played. To stay within its packets, a run first loses iterations. A run of large messages then has fewer
 * of them in flight, and last has them shorter.
 *
 * @param packets the aim for one run
 * @param noisy whether hosts have their jitter and their timer tick, which only a long run averages out
 */
record Effort(long packets, boolean noisy) {
    /** For the hundreds of trials of a search. */
    static final Effort TRIAL = new Effort(600, false);

    /** For the errors that are reported. */
    static final Effort CHECK = new Effort(12_000, true);

    /** Setting a run up takes about as long as playing so many packets, for each pair of processes. */
    private static final int SET_UP_PACKETS = 200;

    /** From here the cost of posting a message no longer shows. */
    private static final long LARGE_BYTES = 32 << 10;

    /** Above every library's limit for eager messages, and long enough that time goes by the byte. */
    private static final long LONG_BYTES = 256 << 10;

    private static final int USUAL_MTU_BYTES = 4096;
    private static final int LEAST_IN_FLIGHT = 4;

    /** perftest takes no fewer. On quiet hosts, more round trips would tell nothing new. */
    private static final int FEW_ITERATIONS = 5;

    private static final int MOST_ROUND_TRIPS = 500;
    private static final int MOST_WINDOWS = 50;

    /**
     * A command.
     *
     * @param sizeBytes what it really sends
     * @param work about its packets and its set-up; unlike its time, that is the same on every machine
     */
    record Cut(String command, long sizeBytes, long work) {}

    Cut cut(Point point) {
        Shape shape = point.shape();
        long sizeBytes = point.sizeBytes();
        if (sizeBytes >= LARGE_BYTES) {
            shape = withFewerInFlight(shape, sizeBytes);
        }
        while (sizeBytes >= 2 * LONG_BYTES && isTooLong(shape, sizeBytes)) {
            sizeBytes /= 2;
        }
        long iterations = Math.min(packets / iterationPackets(shape, sizeBytes), mostIterations(point));
        String counts;
        if (shape.benchmark().isPerftest()) {
            int list = shape.count(Option.POST_LIST);
            iterations = (Math.max(FEW_ITERATIONS, iterations) + list - 1) / list * list;
            counts = " -s " + sizeBytes + " -n " + iterations;
        } else {
            iterations = Math.max(point.isLatency() ? 2 : 1, iterations);
            long warmUps = Math.min(1, iterations - 1);
            counts = " -m " + sizeBytes + ":" + sizeBytes + " -x " + warmUps + " -i " + (iterations - warmUps);
        }
        return new Cut(
                shape.command() + counts,
                sizeBytes,
                iterations * iterationPackets(shape, sizeBytes) + (long) SET_UP_PACKETS * pairs(shape));
    }

    private long mostIterations(Point point) {
        if (point.isLatency()) {
            return noisy ? MOST_ROUND_TRIPS : FEW_ITERATIONS;
        }
        return point.shape().benchmark().isPerftest()
                ? point.measured().iterations() / point.shape().count(Option.QPS)
                : noisy ? MOST_WINDOWS : 2;
    }

    private Shape withFewerInFlight(Shape whole, long sizeBytes) {
        if (whole.benchmark().isLatency()) {
            return whole;
        }
        Shape shape = whole.count(Option.POST_LIST) > 1 && isTooLong(whole, sizeBytes)
                ? whole.without(Option.POST_LIST).without(Option.CQ_MODERATION)
                : whole;
        Option many = shape.benchmark().isPerftest() ? Option.QPS : Option.WINDOW;
        while (shape.count(many) >= 2 * LEAST_IN_FLIGHT && isTooLong(shape, sizeBytes)) {
            shape = shape.with(many, shape.count(many) / 2);
        }
        return shape;
    }

    private boolean isTooLong(Shape shape, long sizeBytes) {
        int iterations = shape.benchmark().isPerftest()
                ? Math.max(FEW_ITERATIONS, shape.count(Option.POST_LIST))
                : shape.benchmark().isLatency() ? 2 : 1;
        return iterations * iterationPackets(shape, sizeBytes) > packets;
    }

    private static long iterationPackets(Shape shape, long sizeBytes) {
        int mtuBytes = shape.count(Option.MTU) > 0 ? shape.count(Option.MTU) : USUAL_MTU_BYTES;
        int messages = shape.benchmark().isLatency()
                ? 2
                : shape.count(shape.benchmark().isPerftest() ? Option.QPS : Option.WINDOW) * pairs(shape);
        return Math.max(1, (sizeBytes + mtuBytes - 1) / mtuBytes) * messages * shape.directions();
    }

    private static int pairs(Shape shape) {
        return Math.max(1, shape.count(Option.PAIRS));
    }
}
