package io.ibemu.harness.internal.workloads.skipping;

import java.util.Arrays;

/**
 * How much longer than the others each rank takes over a collective. Some of that lasts, as on a slow host, and some is chance,
 * which many iterations average out. Trials tell them apart by how far their mean differs less than each one alone.
 */
final class Leads {
    private final double[] sumsPs;
    private double varianceSum;
    private int trials;

    Leads(int ranks) {
        sumsPs = new double[ranks];
    }

    void add(Outcome trial) {
        trials++;
        double meanPs = trial.meanPs();
        for (int rank = 0; rank < sumsPs.length; rank++) {
            double leadPs = trial.ownPs[rank] - meanPs;
            sumsPs[rank] += leadPs;
            varianceSum += leadPs * leadPs / sumsPs.length;
        }
    }

    /** What is left of each in the mean of so many iterations. It takes two trials or more. */
    double[] over(long iterations) {
        double ofOne = varianceSum / trials;
        double ofMean = Arrays.stream(sumsPs).map(ps -> ps * ps).average().orElseThrow() / trials / trials;
        double lasting = Math.max(0, (trials * ofMean - ofOne) / (trials - 1));
        double left = ofMean == 0 ? 0 : Math.sqrt((lasting + (ofOne - lasting) / (double) iterations) / ofMean);
        return Arrays.stream(sumsPs).map(ps -> left * ps / trials).toArray();
    }
}
