/** MPI over verbs, on reliable connections. */
@NullMarked
package io.ibemu.harness.internal.workloads.mpi.rc;

import org.jspecify.annotations.NullMarked;
