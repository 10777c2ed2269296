/** Starts MPI jobs: launchers, the placement of ranks, and the choice of transport. */
@NullMarked
package io.ibemu.harness.internal.workloads.mpi;

import org.jspecify.annotations.NullMarked;
