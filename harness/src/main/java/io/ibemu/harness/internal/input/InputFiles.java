package io.ibemu.harness.internal.input;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.kapi.OpenSmModule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the files that a scenario's settings name, which a journal stores and a sweep's fingerprint covers. */
public final class InputFiles {
    private static final Pattern NAMES_A_FILE =
            Pattern.compile("fabric\\.topology|opensm\\.config|.*\\.(device|modprobe(\\.\\d+)?)");

    private InputFiles() {}

    /** Those of a setting of the cluster, named directly or through another file. */
    public static List<Path> of(Setting setting) {
        List<String> names = new ArrayList<>();
        if (NAMES_A_FILE.matcher(setting.key()).matches()
                || OpenSmModule.namesFile(setting.key().replaceFirst("^opensm\\.", ""))) {
            names.add(setting.text());
        }
        if (setting.key().equals("opensm.config")) {
            Options options = Options.read(setting.path(), new Notes());
            Options.keys().stream()
                    .filter(OpenSmModule::namesFile)
                    .forEach(key -> options.text(key).ifPresent(names::add));
        }
        return among(names, setting);
    }

    /** Those of some words of a setting that are the names of files. */
    public static List<Path> among(List<String> words, Setting setting) {
        return words.stream()
                .filter(word -> !word.isBlank())
                .map(word -> new Setting(setting.key(), word, setting.origin(), setting.folder()).path())
                .filter(InputFiles::isInput)
                .toList();
    }

    /** Whether a run could read it. */
    public static boolean isInput(Path file) {
        return Files.isRegularFile(file) && file.toFile().length() <= TextFile.LARGE_LIMIT_BYTES;
    }
}
