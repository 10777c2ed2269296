package io.ibemu.harness.internal.workloads.fio.jobs;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.harness.internal.input.InputFiles;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The lines of job files that bring in other files. */
public final class Includes {
    private static final Pattern INCLUDE = Pattern.compile("(?i)include\\s++([^=]++)");
    private static final int MAX_FILES = 1000;

    private Includes() {}

    /** Some files, and after them all that they bring in. */
    public static List<Path> closure(List<Path> jobFiles) {
        List<Path> files = new ArrayList<>(jobFiles);
        for (int i = 0; i < files.size() && files.size() < MAX_FILES; i++) {
            addIncluded(files.get(i), files);
        }
        return files;
    }

    /** The name that a line includes, once its comment is gone. */
    static Optional<String> nameIn(String text) {
        Matcher include = INCLUDE.matcher(text);
        return include.matches() ? Optional.of(include.group(1)) : Optional.empty();
    }

    private static void addIncluded(Path file, List<Path> files) {
        try {
            TextFile.read(file, TextFile.SMALL_LIMIT_BYTES)
                    .forEachLine((line, origin) -> nameIn(withoutComment(line))
                            .map(name -> file.resolveSibling(name).normalize())
                            .filter(included -> InputFiles.isInput(included) && !files.contains(included))
                            .ifPresent(files::add));
        } catch (InputException | InvalidPathException notAJobFile) {
            // The reader of jobs reports a file that it cannot use.
        }
    }

    static String withoutComment(String line) {
        return line.split("[;#]", 2)[0].strip();
    }
}
