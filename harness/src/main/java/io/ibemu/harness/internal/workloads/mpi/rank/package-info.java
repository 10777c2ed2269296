/** An MPI library: ranks on cores, tag matching, and what a program or a transport plugs into. */
@NullMarked
package io.ibemu.harness.internal.workloads.mpi.rank;

import org.jspecify.annotations.NullMarked;
