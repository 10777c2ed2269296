package io.ibemu.harness.internal.journal;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.FaultKind;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.harness.internal.simulation.Simulation;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.Status;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * The first record, as JSON. It spells out the enums whose ordinals events hold, so that a later release can print them.
 *
 * @param inputsCrc the checksum of {@link Inputs#FILE}
 */
record Header(
        int format,
        int modelVersion,
        long inputsCrc,
        List<String> kinds,
        List<String> operations,
        List<String> statuses,
        List<String> dropCauses,
        List<String> faults) {
    static final int FORMAT = 1;

    static Header current(long inputsCrc) {
        return new Header(
                FORMAT,
                Simulation.MODEL_VERSION,
                inputsCrc,
                labels(Trace.Kind.values()),
                labels(Operation.values()),
                labels(Status.values()),
                labels(DropCause.values()),
                labels(FaultKind.values()));
    }

    private static List<String> labels(Enum<?>[] constants) {
        return Arrays.stream(constants)
                .map(constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .toList();
    }
}
