package io.ibemu.harness.internal.results.files;

import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.PluginPath;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/**
 * What an output may take the place of: an earlier result only by force, and an input never.
 *
 * @param inputs the files that the command has read
 */
public record Overwrite(boolean force, Inputs inputs) {
    /**
     * Checks that a place is free, or may be taken.
     *
     * @param option the one that the user chose the place with
     * @param kind what would be there, such as "result"
     */
    public void check(Path file, String option, String kind) {
        if (inputs.includes(file) || PluginPath.ofEnvironment().includes(file)) {
            throw new InputException(
                    Origin.of(file), "this is an input of the run, so it is never replaced; choose another " + option);
        }
        if (!force && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw taken(file, option, kind);
        }
    }

    static InputException taken(Path file, String option, String kind) {
        return new InputException(
                Origin.of(file),
                "an earlier " + kind + " is here; choose another " + option + ", or replace it with --force");
    }
}
