package io.ibemu.harness.internal.workloads.perftest;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.command.Overrides;
import io.ibemu.harness.internal.input.command.ToolArguments;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.verbs.Operation;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A perftest command line while it is read: which test it is, and its numbers as C reads them. */
final class CommandLine {
    /** What {@code strtol} takes with base 0, as far as a long holds it. */
    private static final Pattern NUMBER = Pattern.compile("[-+]?(0[xX]\\p{XDigit}{1,15}|0[0-7]{0,20}|[1-9]\\d{0,17})");

    final ToolCommand command;
    final ToolArguments arguments;
    final Operation operation;
    final boolean atomic;
    final boolean latency;
    private final Notes notes;

    CommandLine(ToolCommand command, Overrides overrides, Notes notes) {
        this.command = command;
        this.notes = notes;
        arguments = KnownOptions.ALL.parse(command, overrides, notes);
        String program = command.program();
        atomic = program.contains("atomic");
        allowOnlyIf(atomic, "-A", "in atomic tests");
        operation = atomic
                ? atomicType()
                : program.contains("write")
                        ? Operation.RDMA_WRITE
                        : program.contains("read") ? Operation.RDMA_READ : Operation.SEND;
        latency = program.endsWith("_lat");
    }

    Origin origin() {
        return command.origin();
    }

    boolean has(String option) {
        return arguments.has(option);
    }

    /** The value of an option that is there. */
    Setting value(String option) {
        return arguments.find(option).orElseThrow();
    }

    /** A whole number: hexadecimal after {@code 0x}, and octal after {@code 0}. */
    long number(String option, long fallback, long min, long max) {
        if (!has(option)) {
            return fallback;
        }
        Setting setting = value(option);
        if (NUMBER.matcher(setting.text()).matches()) {
            long number = Long.decode(setting.text());
            if (number >= min && number <= max) {
                return number;
            }
        }
        throw setting.mustBe("a whole number from " + min + " to " + max);
    }

    int count(String option, int fallback, int min, int max) {
        return (int) number(option, fallback, min, max);
    }

    /** A number, and then {@code K} or {@code M}. Anything else after the number is dropped, as perftest drops it. */
    int bytes(String option, int fallback) {
        if (!has(option)) {
            return fallback;
        }
        String text = value(option).text();
        int unitBytes = text.endsWith("K") ? 1 << 10 : text.endsWith("M") ? 1 << 20 : 1;
        Matcher number = NUMBER.matcher(text);
        double bytes = number.lookingAt() ? (double) Long.decode(number.group()) * unitBytes : 0;
        if (bytes < 1 || bytes > Integer.MAX_VALUE) {
            throw value(option).mustBe("at least 1 byte and below 2048M");
        }
        if (number.end() < text.length() - (unitBytes > 1 ? 1 : 0)) {
            note("perftest reads " + option + " " + text + " as " + (int) bytes + (bytes == 1 ? " byte" : " bytes")
                    + ", since its only units are K and M, after a whole number; write sizes as 4K, 1024M or 4096");
        }
        return (int) bytes;
    }

    /** Whether each message uses up a receive. */
    boolean needsReceives() {
        return operation == Operation.SEND || has("--write_with_imm");
    }

    /** Whether each operation brings data back, as a read or an atomic does. */
    boolean fetches() {
        return atomic || operation == Operation.RDMA_READ;
    }

    void note(String text) {
        notes.add(origin(), text);
    }

    void refuseIf(boolean wrong, String why) {
        if (wrong) {
            throw new InputException(origin(), why);
        }
    }

    /** Refuses an option that this test cannot take, as perftest does. */
    void allowOnlyIf(boolean fitting, String option, String where) {
        if (!fitting && has(option)) {
            throw new InputException(origin(), value(option).key() + " works only " + where + "; remove it");
        }
    }

    private Operation atomicType() {
        return switch (arguments.string("-A", "FETCH_AND_ADD")) {
            case "FETCH_AND_ADD" -> Operation.FETCH_AND_ADD;
            case "CMP_AND_SWAP" -> Operation.COMPARE_AND_SWAP;
            default -> throw value("-A").mustBe("FETCH_AND_ADD or CMP_AND_SWAP");
        };
    }
}
