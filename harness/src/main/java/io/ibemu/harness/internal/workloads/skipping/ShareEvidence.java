package io.ibemu.harness.internal.workloads.skipping;

import java.util.List;

/**
 * The rates of a workload's strands that have equal queues. They are steady if the slices fix each one. But many QPs take a port
 * from each other by chance, and to fix each share would take millions of packets. So it also does if the slices fix the sum, and
 * the strands differ by no more than chance explains. They then go on at equal rates.
 */
final class ShareEvidence implements Evidence {
    /** With 99% confidence, and so well inside the 2% that results may be off. */
    private static final double TOLERANCE = 0.0125;

    /** Fewer QPs send in strict turns, and fewer rates tell too little of their own scatter. */
    private static final int LEAST_CROWD = 6;

    /** The most that Fisher's F may be: the variance among the strands, over that which their slices lead one to expect. */
    private static final double MOST_VARIANCE_RATIO = 2;

    /** A wider scatter among the strands could hide a true difference that matters. */
    private static final double MOST_DEVIATION = 0.05;

    private final List<RateEvidence> members;
    private final Scatter sums = new Scatter();

    ShareEvidence(List<RateEvidence> members) {
        this.members = members;
    }

    /** Its members must have been cut. It gives each the rate at which it would go on. */
    @Override
    public void cut() {
        sums.add(members.stream().mapToDouble(member -> member.sliceRate).sum());
        boolean own = isEachFixed();
        double mean = members.stream().mapToDouble(RateEvidence::rate).average().orElseThrow();
        members.forEach(member -> member.forecastRate = own ? member.rate() : mean);
    }

    @Override
    public boolean isSteady() {
        return isEachFixed() || (sums.isWithin(TOLERANCE) && areAlike());
    }

    @Override
    public boolean maySettle() {
        return members.stream().allMatch(member -> member.rates.mayComeWithin(TOLERANCE))
                || (members.size() >= LEAST_CROWD && sums.mayComeWithin(TOLERANCE));
    }

    private boolean isEachFixed() {
        return members.stream().allMatch(member -> member.rates.isWithin(TOLERANCE));
    }

    private boolean areAlike() {
        if (members.size() < LEAST_CROWD) {
            return false;
        }
        Scatter among = new Scatter();
        double byChance = 0;
        for (RateEvidence member : members) {
            among.add(member.rate());
            byChance += member.rates.varianceOfMean() / members.size();
        }
        return among.variance() <= MOST_VARIANCE_RATIO * byChance
                && Math.sqrt(among.variance()) <= MOST_DEVIATION * among.mean();
    }
}
