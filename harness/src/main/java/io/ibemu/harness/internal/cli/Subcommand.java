package io.ibemu.harness.internal.cli;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import java.util.List;

/** A command such as {@code run}. */
public interface Subcommand {
    /** Exit code: done. */
    int DONE = 0;

    /** Exit code: done, and a check or invariant failed. */
    int CHECK_FAILED = 1;

    /** Exit code: bad input or usage. Throw an {@link InputException} to end with it. */
    int BAD_INPUT = 2;

    /** Gives its description, its examples and its options. {@code --help} is added for it. */
    void declare(Syntax syntax);

    /** Does the work, and returns the exit code. */
    int run(Terminal terminal);

    /** Takes the words after {@code --}, if there are any, before {@link #run}. */
    default void trailingCommand(List<String> words) {
        throw new InputException(Origin.NONE, "this command takes nothing after '--'; remove '" + words.get(0) + "'");
    }
}
