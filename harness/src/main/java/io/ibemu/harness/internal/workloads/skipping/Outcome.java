package io.ibemu.harness.internal.workloads.skipping;

import io.ibemu.harness.internal.cluster.ledger.Totals;
import java.util.Arrays;

/** What one huge operation takes, as a trial measured it or as it was worked out from trials. */
public final class Outcome {
    final double lengthPs;
    final double payloadBytes;
    final Totals totals;

    /** Of its flows or ranks, in their own order: what each would take on average. */
    final double[] ownPs;

    /** How the latencies of one time are spread, the shortest first. */
    private final double[] latenciesPs;

    Outcome(double lengthPs, double payloadBytes, Totals totals, double[] latenciesPs) {
        this(lengthPs, payloadBytes, totals, latenciesPs.clone(), latenciesPs);
    }

    private Outcome(double lengthPs, double payloadBytes, Totals totals, double[] latenciesPs, double[] ownPs) {
        this.ownPs = ownPs;
        this.lengthPs = lengthPs;
        this.payloadBytes = payloadBytes;
        this.totals = totals;
        this.latenciesPs = latenciesPs;
        Arrays.sort(latenciesPs);
    }

    public long lengthPs() {
        return Math.round(lengthPs);
    }

    /** The shortest first. */
    public long[] latenciesPs() {
        return Arrays.stream(latenciesPs).mapToLong(Math::round).toArray();
    }

    /** The mean of each flow or rank, if it is done many times. */
    public long[] meansPs() {
        return Arrays.stream(ownPs).mapToLong(Math::round).toArray();
    }

    /** The same, with each flow's or rank's mean so far from that of all. */
    Outcome withLeads(double[] leadsPs) {
        double meanPs = meanPs();
        return new Outcome(
                lengthPs,
                payloadBytes,
                totals,
                latenciesPs,
                Arrays.stream(leadsPs).map(ps -> meanPs + ps).toArray());
    }

    double meanPs() {
        return Arrays.stream(latenciesPs).average().orElse(0);
    }

    double percentilePs(double percent) {
        return latenciesPs[Math.max(0, (int) Math.ceil(percent / 100 * latenciesPs.length) - 1)];
    }

    /** A point on the line from this one, at 0, through another, at 1. Latencies are paired by their order. */
    Outcome towards(Outcome other, double at) {
        double[] mixed = new double[latenciesPs.length];
        Arrays.setAll(mixed, i -> Math.max(0, (1 - at) * latenciesPs[i] + at * other.latenciesPs[i]));
        return new Outcome(
                (1 - at) * lengthPs + at * other.lengthPs,
                (1 - at) * payloadBytes + at * other.payloadBytes,
                Totals.mix(totals, 1 - at, other.totals, at),
                mixed);
    }

    /** So many times as many rounds. Ranks wait for each other in each, so they end no further apart for that. */
    Outcome times(double factor) {
        double morePs = (factor - 1) * meanPs();
        return new Outcome(
                lengthPs + morePs,
                factor * payloadBytes,
                Totals.mix(totals, factor, totals, 0),
                Arrays.stream(latenciesPs).map(ps -> ps + morePs).toArray());
    }
}
