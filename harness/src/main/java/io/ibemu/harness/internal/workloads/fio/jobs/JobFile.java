package io.ibemu.harness.internal.workloads.fio.jobs;

import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The sections of a job file, with the files that it includes. */
final class JobFile {
    private static final int MAX_INCLUDES = 16;
    private static final Pattern OPTION = Pattern.compile("([\\w-]++)\\s*+(?:=(.*))?", Pattern.DOTALL);
    private static final Pattern INCLUDE = Pattern.compile("include\\s++([^=]++)");

    /** These hold for all of their section, wherever in it they stand. */
    private static final List<String> READ_FIRST = List.of("kb_base", "ioengine");

    /** A section's options are in the order in which they take effect. */
    record Section(String name, Origin origin, List<Setting> options) {}

    private final Setting name;
    private final Predicate<String> wanted;
    private final Variables variables;
    private final Inputs inputs;
    private final Notes notes;
    private final List<Section> sections = new ArrayList<>();
    private int includes;

    /** A section that is not {@code wanted} is left empty, whatever it holds. */
    JobFile(Setting name, Predicate<String> wanted, Variables variables, Inputs inputs, Notes notes) {
        this.name = name;
        this.wanted = wanted;
        this.variables = variables;
        this.inputs = inputs;
        this.notes = notes;
    }

    List<Section> read() {
        readLines(name.path(), false);
        for (Section section : sections) {
            section.options().sort(Comparator.comparing(option -> !isReadFirst(option)));
        }
        return sections;
    }

    static boolean isReadFirst(Setting option) {
        return READ_FIRST.contains(option.key());
    }

    private void readLines(Path file, boolean included) {
        Path folder = file.resolveSibling("");
        TextFile.read(inputs, file, TextFile.SMALL_LIMIT_BYTES).forEachLine((line, origin) -> {
            String text = line.split("[;#]", 2)[0].strip();
            if (text.startsWith("[") && text.endsWith("]")) {
                if (included) {
                    throw new InputException(
                            origin, "fio allows no section in an included file; move it to the job file");
                }
                sections.add(new Section(text.substring(1, text.length() - 1), origin, new ArrayList<>()));
            } else if (!text.isEmpty()) {
                readLine(text, origin, folder);
            }
        });
    }

    private void readLine(String text, Origin origin, Path folder) {
        if (sections.isEmpty()) {
            if (text.contains("=") && OPTION.matcher(text).matches()) {
                throw new InputException(
                        origin, "this option is outside any section; put a line such as [global] above it");
            }
            notes.add(origin, "left out a line above the first section");
            return;
        }
        Section section = sections.get(sections.size() - 1);
        if (!wanted.test(section.name())) {
            return;
        }
        Matcher include = INCLUDE.matcher(text);
        if (include.matches()) {
            include(include.group(1), origin, folder);
        } else {
            section.options().add(option(variables.expand(text, origin), origin, folder));
        }
    }

    /** fio looks where it was started, and then beside the file that includes. */
    private void include(String file, Origin origin, Path folder) {
        if (++includes > MAX_INCLUDES) {
            throw new InputException(origin, "more than " + MAX_INCLUDES + " includes; does a file include itself?");
        }
        Path whereStarted = new Setting("include", file, origin, name.folder()).path();
        readLines(
                inputs.exists(whereStarted) ? whereStarted : new Setting("include", file, origin, folder).path(), true);
    }

    private static Setting option(String text, Origin origin, Path folder) {
        Matcher parts = OPTION.matcher(text);
        if (!parts.matches()) {
            throw new InputException(
                    origin,
                    "'" + text.substring(0, Math.min(60, text.length()))
                            + "' is not a fio option; write key=value, or [name] to start a job");
        }
        return new Setting(parts.group(1), parts.group(2) == null ? "" : parts.group(2), origin, folder);
    }
}
