package io.ibemu.harness.internal.input;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.text.TextFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code options} of a {@code modprobe.d} file. Nothing in the file is ever run. */
public final class ModprobeFile {
    private static final Pattern SPACE = Pattern.compile("\\s+");
    private static final Pattern SPACED_EQUALS = Pattern.compile(" ?= ?");
    private static final Pattern PARAMETER = Pattern.compile("([^\\s=]++)(?:=(?:\"([^\"]*+)\"|(\\S*+)))?");
    private static final List<String> COMMANDS =
            List.of("options", "alias", "install", "remove", "blacklist", "softdep", "weakdep");

    private final Notes notes;
    private final List<ModuleParameters.Setting> settings = new ArrayList<>();
    private final Map<String, String> moduleByAlias = new HashMap<>();
    private final StringBuilder continued = new StringBuilder();
    private Origin start = Origin.NONE;
    private @Nullable Origin firstStrayLine;
    private boolean sawCommand;

    private ModprobeFile(Notes notes) {
        this.notes = notes;
    }

    /** The settings in order, with aliases resolved and dashes in names turned to underscores. */
    public static List<ModuleParameters.Setting> read(TextFile file, Notes notes) {
        ModprobeFile reader = new ModprobeFile(notes);
        file.forEachLine(reader::addLine);
        reader.endLine();
        if (!reader.sawCommand && reader.firstStrayLine != null) {
            throw new InputException(
                    reader.firstStrayLine,
                    "this is not a modprobe.d file; write lines such as 'options ib_ipoib recv_queue_size=512'");
        }
        if (file.text().isBlank()) {
            notes.add(Origin.of(file.name()), "is empty, so it sets no parameter");
        }
        return reader.settings.stream()
                .map(s -> new ModuleParameters.Setting(
                        reader.moduleByAlias.getOrDefault(s.module(), s.module()), s.name(), s.value(), s.origin()))
                .toList();
    }

    /** The kernel and modprobe do not tell dashes from underscores. */
    public static String canonical(String name) {
        return name.replace('-', '_').toLowerCase(Locale.ROOT);
    }

    private void addLine(String line, Origin origin) {
        start = continued.isEmpty() ? origin : start;
        int comment = line.indexOf('#');
        String text = comment < 0 ? line : line.substring(0, comment);
        if (text.endsWith("\\")) {
            continued.append(text, 0, text.length() - 1).append(' ');
        } else {
            continued.append(text);
            endLine();
        }
    }

    private void endLine() {
        String line = SPACE.matcher(continued).replaceAll(" ").strip();
        continued.setLength(0);
        if (line.isEmpty()) {
            return;
        }
        String[] words = line.split(" ", 3);
        String command = words[0].toLowerCase(Locale.ROOT);
        if (!COMMANDS.contains(command)) {
            firstStrayLine = firstStrayLine == null ? start : firstStrayLine;
            notes.add(
                    start,
                    "ignored, as modprobe would: a line starts with options, alias, install, remove, blacklist or softdep");
            return;
        }
        sawCommand = true;
        if (command.equals("options")) {
            readOptions(words);
        } else if (command.equals("alias") && words.length == 3) {
            moduleByAlias.put(canonical(words[1]), canonical(words[2]));
        } else {
            notes.add(
                    start,
                    "the " + command + " line is ignored; ibemu reads only options and aliases, and runs nothing");
        }
    }

    private void readOptions(String[] words) {
        if (words.length < 3 || words[1].contains("=")) {
            throw new InputException(
                    start,
                    "an options line needs a module and parameters; write one such as 'options ib_ipoib recv_queue_size=512'");
        }
        Matcher parameter = PARAMETER.matcher(SPACED_EQUALS.matcher(words[2]).replaceAll("="));
        while (parameter.find()) {
            String value = Objects.requireNonNullElse(parameter.group(parameter.group(2) != null ? 2 : 3), "");
            settings.add(
                    new ModuleParameters.Setting(canonical(words[1]), canonical(parameter.group(1)), value, start));
        }
    }
}
