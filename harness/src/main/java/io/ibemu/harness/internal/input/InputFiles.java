package io.ibemu.harness.internal.input;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.kapi.OpenSmModule;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the files that a run of a scenario reads. */
public final class InputFiles {
    private static final Pattern NAMES_A_FILE =
            Pattern.compile("fabric\\.topology|opensm\\.config|.*\\.(device|goal|modprobe(\\.\\d+)?)");

    /** A line of a fio job file that brings in another file. */
    private static final Pattern INCLUDE = Pattern.compile("(?i)include\\s++([^;#]++).*");

    private static final int MAX_FILES_PER_SETTING = 1000;

    private InputFiles() {}

    /** The files that one setting names, directly or through another file. A name that is no file is left out. */
    public static List<Path> of(Setting setting) {
        List<String> names = new ArrayList<>();
        if (NAMES_A_FILE.matcher(setting.key()).matches()
                || OpenSmModule.namesFile(setting.key().replaceFirst("^opensm\\.", ""))) {
            names.add(setting.text());
        } else if (setting.key().endsWith(".command")) {
            ToolCommand.parse(setting, new Notes())
                    .arguments()
                    .forEach(word -> names.add(word.substring(word.indexOf('=') + 1)));
        }
        if (setting.key().equals("opensm.config")) {
            Options options = Options.read(setting.path(), new Notes());
            Options.keys().stream()
                    .filter(OpenSmModule::namesFile)
                    .forEach(key -> options.text(key).ifPresent(names::add));
        }
        List<Path> files = names.stream()
                .filter(name -> !name.isBlank())
                .map(name -> new Setting(setting.key(), name, setting.origin(), setting.folder()).path())
                .filter(InputFiles::isInput)
                .collect(Collectors.toCollection(ArrayList::new));
        if (setting.key().endsWith(".command")) {
            for (int i = 0; i < files.size() && files.size() < MAX_FILES_PER_SETTING; i++) {
                addIncludes(files.get(i), files);
            }
        }
        return files;
    }

    public static List<Path> of(Scenario scenario) {
        return scenario.settings().stream()
                .flatMap(setting -> of(setting).stream())
                .toList();
    }

    private static void addIncludes(Path file, List<Path> files) {
        try {
            TextFile.read(file, TextFile.SMALL_LIMIT_BYTES).forEachLine((line, origin) -> {
                Matcher include = INCLUDE.matcher(line);
                if (include.matches()) {
                    Path included =
                            file.resolveSibling(include.group(1).strip()).normalize();
                    if (isInput(included) && !files.contains(included)) {
                        files.add(included);
                    }
                }
            });
        } catch (InputException | InvalidPathException notAJobFile) {
            // The workload's own reader reports a file that it cannot use.
        }
    }

    private static boolean isInput(Path file) {
        return Files.isRegularFile(file) && file.toFile().length() <= TextFile.LARGE_LIMIT_BYTES;
    }
}
