package io.ibemu.harness.internal.workloads.skipping;

/** A figure that is measured several times, as in each slice of a window, and how well those measurements fix its mean. */
final class Scatter {
    static final int MOST_VALUES = 8;

    /** Student's t for 99% on both sides, for two values and more. */
    private static final double[] T = {63.66, 9.92, 5.84, 4.60, 4.03, 3.71, 3.50};

    private int count;
    private double mean;
    private double squares;

    void add(double value) {
        double step = value - mean;
        mean += step / ++count;
        squares += step * (value - mean);
    }

    /** Whether the mean of many more would lie within a share of these values' mean. */
    boolean isWithin(double share) {
        return count >= 2 && isWithin(share, count);
    }

    /** Whether that could still come to be so, with a full window. */
    boolean mayComeWithin(double share) {
        return isWithin(share, MOST_VALUES);
    }

    double mean() {
        return mean;
    }

    /** Of one value. It needs two or more. */
    double variance() {
        return squares / (count - 1);
    }

    double varianceOfMean() {
        return variance() / count;
    }

    private boolean isWithin(double share, int values) {
        return T[Math.min(values, MOST_VALUES) - 2] * Math.sqrt(squares / (values - 1) / values) <= share * mean;
    }
}
