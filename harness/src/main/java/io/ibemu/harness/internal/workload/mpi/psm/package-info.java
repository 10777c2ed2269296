/** MPI over Omni-Path, on the PSM of the hfi1 module. */
@NullMarked
package io.ibemu.harness.internal.workload.mpi.psm;

import org.jspecify.annotations.NullMarked;
