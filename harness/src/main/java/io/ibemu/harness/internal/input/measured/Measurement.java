package io.ibemu.harness.internal.input.measured;

import io.ibemu.core.Origin;
import java.util.List;

/**
 * One table of a benchmark's output.
 *
 * @param origin the line of its heading
 * @param adapter the name of the device, such as {@code mlx5_0}; empty if the output does not say
 * @param byServer whether perftest's server printed it, which does not know the client's queue
 */
public record Measurement(Origin origin, Shape shape, String adapter, boolean byServer, List<Figure> figures) {}
