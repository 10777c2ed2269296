package io.ibemu.harness.internal.workloads.mpi.library;

/**
 * Where a job's ranks are, which decides whether some variables can matter.
 *
 * @param ranks how many there are
 * @param spansHosts whether they are on several hosts
 * @param sharesHosts whether some host has several
 * @param hasRails whether some rank has several ports to choose from
 * @param hasMlx5 whether some port is of a ConnectX-4 or later, and so has DC
 */
public record Spread(int ranks, boolean spansHosts, boolean sharesHosts, boolean hasRails, boolean hasMlx5) {}
