package io.ibemu.harness.internal.studies.accuracy;

import java.util.List;
import java.util.function.Function;

/**
 * A published table, and how to repeat it.
 *
 * @param trial simulates one line
 */
record Comparison(String name, Role role, String unit, Published table, Function<Published.Line, List<Point>> trial) {}
