package io.ibemu.harness.internal.studies.accuracy;

import java.util.List;
import java.util.function.Function;

/**
 * A published table, and how to repeat it.
 *
 * @param fitted whether any constant was chosen to match it
 * @param trial simulates one line
 */
record Comparison(
        String name, boolean fitted, String unit, Published table, Function<Published.Line, List<Point>> trial) {
    static final boolean FITTED = true;
    static final boolean HELD_OUT = false;
}
