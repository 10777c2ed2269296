package io.ibemu.harness.internal.workloads.mpi.rank;

import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.List;
import java.util.function.Function;

/**
 * Where a job runs, and over what.
 *
 * @param devices the port of each rank, in order of rank
 */
public record Launch(List<IbDevice> devices, Function<MpiJob, Transport> transport) {}
