package io.ibemu.opensm;

import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.opensm.internal.options.ConfigFile;
import io.ibemu.opensm.internal.options.Key;
import io.ibemu.opensm.internal.options.OtherKeys;
import io.ibemu.opensm.internal.options.Setting;
import io.ibemu.opensm.internal.options.Values;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The settings of an {@code opensm.conf}. Immutable. */
public final class Options {
    /** One thing that a routing engine asked. Its routes hold for any options that give it the same answers. */
    record Question(About about, String key) {}

    enum About {
        TEXT,
        FILE,
        IS_FROM_FILE,
        ORIGIN,
        EVERY_KEY
    }

    private final @Nullable Inputs inputs;
    private final Map<String, Setting> settings;

    /** Takes every question that is put to these options, while an engine is watched. */
    private final @Nullable Set<Question> asked;

    private Options(@Nullable Inputs inputs, Map<String, Setting> settings) {
        this(inputs, settings, null);
    }

    private Options(@Nullable Inputs inputs, Map<String, Setting> settings, @Nullable Set<Question> asked) {
        this.inputs = inputs;
        this.settings = settings;
        this.asked = asked;
    }

    /** OpenSM's defaults, except that they name no file. */
    public static Options defaults() {
        return new Options(null, Map.of());
    }

    /** The defaults, for options whose files are read through some inputs. */
    public static Options defaults(Inputs inputs) {
        return new Options(inputs, Map.of());
    }

    /**
     * Reads an {@code opensm.conf} or {@code opensm.opts} as OpenSM does. A line that it would drop or misread gets a note.
     *
     * @throws InputException for a file of another kind
     */
    public static Options read(Path file, Notes notes) {
        return new Options(null, read(new Inputs(), file, notes).settings);
    }

    /** Reads a file likewise. It, and the files that it names, are read only once for all who share the inputs. */
    public static Options read(Inputs inputs, Path file, Notes notes) {
        TextFile text = TextFile.read(inputs, file, TextFile.SMALL_LIMIT_BYTES);
        Path folder = file.toAbsolutePath().resolveSibling("");
        if (ConfigFile.holdsPartitions(text)) {
            notes.add(Origin.of(file), "holds partitions, not options; it is taken as the partition_config_file");
            return defaults(inputs)
                    .with("partition_config_file", file.toAbsolutePath().toString(), Origin.of(file), folder);
        }
        Map<String, Setting> settings = new LinkedHashMap<>();
        ConfigFile.read(
                text, (key, value, origin) -> put(settings, key, setting(key, value, origin, true, folder)), notes);
        return new Options(inputs, settings);
    }

    /** Every key that {@link #with} takes, beside the {@linkplain #engineKeys engines' own}. */
    public static List<String> keys() {
        return OtherKeys.withModelledKeys();
    }

    /** The keys of the form {@code ENGINE.NAME} that are set. They belong to routing engines and path rules, which a subnet manager asks when it starts. */
    public List<String> engineKeys() {
        ask(About.EVERY_KEY, "");
        return settings.keySet().stream().filter(OtherKeys::isOfEngine).toList();
    }

    /** A copy with one setting changed. A file name is relative to the working directory. */
    public Options with(String key, String value) {
        return with(key, value, Origin.NONE, Path.of(""));
    }

    /**
     * A copy with one setting changed.
     *
     * @param origin what messages give as the place of the setting
     * @param baseDir what a file name is relative to
     * @throws InputException for an unknown key or a bad value
     */
    public Options with(String key, String value, Origin origin, Path baseDir) {
        String name = OtherKeys.presentName(key.strip().toLowerCase(Locale.ROOT));
        if (!OtherKeys.isKnown(name) && !OtherKeys.isOfEngine(name)) {
            throw new InputException(origin, "'" + key + "' is not an OpenSM option; " + Spelling.advice(key, keys()));
        }
        String given = Values.unquoted(value);
        if (given.indexOf('\n') >= 0) {
            throw new InputException(origin, "the value of " + name + " has a line break; give it on one line");
        }
        String checked =
                Key.named(name).map(known -> known.checked(given, origin)).orElse(given);
        Map<String, Setting> changed = new LinkedHashMap<>(settings);
        put(changed, name, setting(name, checked, origin, false, baseDir));
        return new Options(inputs, changed, asked);
    }

    /** A key's value as opensm.conf would have it; empty where that is {@code (null)}, or unset and without effect. */
    public Optional<String> text(String key) {
        Setting setting = ask(About.TEXT, key);
        String value = setting != null ? setting.value() : defaultOf(key);
        return value.equals(Setting.UNSET) ? Optional.empty() : Optional.of(value);
    }

    /** The value of a key that is TRUE or FALSE. */
    public boolean flag(String key) {
        return Values.flag(key, text(key).orElse("FALSE"), originForError(key));
    }

    /** The value of a key that is a number. */
    public long number(String key) {
        return number(key, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    /**
     * The value of a key that is a number within a range.
     *
     * @throws InputException for any other value
     */
    public long number(String key, long min, long max) {
        return Values.number(key, text(key).orElse("0"), min, max, originForError(key));
    }

    /**
     * The file that a key names, if it is set.
     *
     * @throws InputException if the file is not there
     */
    public Optional<Path> file(String key) {
        Optional<Path> file = path(key);
        if (file.isPresent() && !inputs().exists(file.get())) {
            throw new InputException(
                    originForError(key),
                    key + " names " + file.get()
                            + ", which is not there; correct the path, or copy the file from the cluster");
        }
        return file;
    }

    /** What a routing engine reads its files through. Options that were given none read a file anew each time. */
    public Inputs inputs() {
        return inputs == null ? new Inputs() : inputs;
    }

    /** Whether a key names a file that is there. */
    public boolean hasFile(String key) {
        return path(key).filter(inputs()::exists).isPresent();
    }

    /** Whether a key's value is that of an opensm.conf, and so means what it means to OpenSM. */
    public boolean isFromFile(String key) {
        Setting setting = ask(About.IS_FROM_FILE, key);
        return setting != null && setting.inConfigFile();
    }

    /** Where a key was set. */
    public Origin origin(String key) {
        ask(About.ORIGIN, key);
        return originForError(key);
    }

    /** The text of an opensm.conf with every key that takes effect here, and every other key that was set. */
    public String toConfigFile() {
        ask(About.EVERY_KEY, "");
        Map<String, String> values = new LinkedHashMap<>();
        for (Key key : Key.values()) {
            if (key.isModelled() && !key.isNvidias()) {
                values.put(key.toString(), key.defaultValue());
            }
        }
        settings.forEach((key, setting) -> values.put(key, setting.value()));
        StringBuilder text = new StringBuilder();
        values.forEach((key, value) -> Key.named(key)
                .map(known -> known.lines(value))
                .orElse(List.of(value))
                .forEach(line -> text.append(key).append(' ').append(line).append('\n')));
        return text.toString();
    }

    /** The same settings, which read through other inputs and add each question that they answer to a set. */
    Options watched(Set<Question> questions, Inputs through) {
        return new Options(through, settings, questions);
    }

    /** Equal for two sets of options if the asker could not tell them apart. */
    Object answer(Question question) {
        String key = question.key();
        return switch (question.about()) {
            case TEXT -> text(key);
            case FILE -> List.of(path(key), hasFile(key));
            case IS_FROM_FILE -> isFromFile(key);
            case ORIGIN -> origin(key);
            case EVERY_KEY -> toConfigFile();
        };
    }

    /** Whatever gives out a part of a setting must come through here, or stale routes would be shared. */
    private @Nullable Setting ask(About about, String key) {
        if (asked != null) {
            asked.add(new Question(about, key));
        }
        return settings.get(key);
    }

    private Optional<Path> path(String key) {
        return text(key).map(name -> ask(About.FILE, key)).map(Setting::path);
    }

    /** No question, since an error leaves no routes to share. */
    private Origin originForError(String key) {
        Setting setting = settings.get(key);
        return setting == null ? Origin.NONE : setting.origin();
    }

    private static String defaultOf(String key) {
        Optional<Key> modelled = Key.named(key);
        return modelled.isPresent() ? modelled.get().defaultValue() : Setting.UNSET;
    }

    private static void put(Map<String, Setting> settings, String key, Setting setting) {
        settings.merge(
                key,
                setting,
                (earlier, later) -> new Setting(
                        Key.named(key)
                                .map(known -> known.after(earlier.value(), later.value()))
                                .orElse(later.value()),
                        later.origin(),
                        later.inConfigFile(),
                        later.files()));
    }

    private static Setting setting(String key, String value, Origin origin, boolean inConfigFile, Path folder) {
        String text = value.isEmpty() ? Setting.UNSET : value;
        if (!text.equals(Setting.UNSET)
                && Key.named(key).filter(known -> known.kind() == Key.Kind.FILE).isPresent()) {
            try {
                text = folder.resolve(!inConfigFile && text.equals("-") ? Inputs.STANDARD_INPUT : text)
                        .toAbsolutePath()
                        .toString();
            } catch (InvalidPathException e) {
                throw new InputException(origin, key + " cannot be '" + value + "'; give a file name");
            }
        }
        return new Setting(text, origin, inConfigFile, folder.getFileSystem());
    }
}
