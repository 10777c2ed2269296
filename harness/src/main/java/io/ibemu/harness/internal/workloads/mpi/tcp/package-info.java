/** MPI over TCP sockets on IPoIB. */
@NullMarked
package io.ibemu.harness.internal.workloads.mpi.tcp;

import org.jspecify.annotations.NullMarked;
