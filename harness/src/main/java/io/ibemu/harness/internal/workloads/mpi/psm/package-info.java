/** MPI over Omni-Path, on the PSM of the hfi1 module. */
@NullMarked
package io.ibemu.harness.internal.workloads.mpi.psm;

import org.jspecify.annotations.NullMarked;
