package io.ibemu.harness.internal.workloads.mpi.library;

/**
 * Where a job's ranks are, which decides whether some variables can matter.
 *
 * @param ranks how many there are
 * @param spansHosts whether they are on several hosts
 * @param sharesHosts whether some host has several
 * @param hasRails whether some rank has several ports to choose from
 */
public record Spread(int ranks, boolean spansHosts, boolean sharesHosts, boolean hasRails) {}
