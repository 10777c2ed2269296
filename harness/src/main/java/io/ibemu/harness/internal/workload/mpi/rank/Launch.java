package io.ibemu.harness.internal.workload.mpi.rank;

import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.PathChoice;
import java.util.List;
import java.util.function.Function;

/**
 * Where a job runs, and over what.
 *
 * @param devices the port of each rank, in order of rank
 */
public record Launch(List<IbDevice> devices, PathChoice pathChoice, Function<MpiJob, Transport> transport) {}
