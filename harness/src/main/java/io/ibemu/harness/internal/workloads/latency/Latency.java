package io.ibemu.harness.internal.workloads.latency;

/**
 * A summary of latencies. {@code p999Ns} is the 99.9th percentile, and {@code p9999Ns} the 99.99th.
 *
 * @param sampled whether some of them were not played, so that the tails rest on a sample and miss what is rarer
 */
public record Latency(
        double meanNs, double p50Ns, double p99Ns, double p999Ns, double p9999Ns, double maxNs, boolean sampled) {}
