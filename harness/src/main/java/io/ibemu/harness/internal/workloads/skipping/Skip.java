package io.ibemu.harness.internal.workloads.skipping;

/**
 * What one strand would have done in a stretch that is skipped.
 *
 * @param weight how many times that is what it did in the sample
 * @param lossless whether no packet was dropped in the sample, anywhere
 */
public record Skip(long lengthPs, long operations, double weight, boolean lossless) {}
