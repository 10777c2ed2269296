package io.ibemu.harness.internal.input.scenario;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a scenario's table. A consumer asks for every key that it knows, present or not, and then calls
 * {@link #rejectUnknown()}. A section remembers what was asked, so it belongs to one thread.
 */
public final class Section {
    private static final int MAX_TABLES = 4096;

    private final String prefix;
    private final Value.Table table;
    private final Set<String> asked = new LinkedHashSet<>();
    private final Map<String, Section> children = new HashMap<>();

    Section(String prefix, Value.Table table) {
        this.prefix = prefix;
        this.table = table;
    }

    /** Where the table starts. */
    public Origin origin() {
        return table.origin();
    }

    /** Where a key was written, or else where the table starts. */
    public Origin origin(String key) {
        return table.entries().getOrDefault(key, table).origin();
    }

    public boolean has(String key) {
        return ask(key) != null;
    }

    /** A single value, for a key that has no default. */
    public Optional<Setting> find(String key) {
        Value value = ask(key);
        return value == null ? Optional.empty() : Optional.of(setting(key, value));
    }

    /** A single value that must be there. */
    public Setting require(String key) {
        return find(key).orElseThrow(() -> new InputException(origin(), prefix + key + " is missing; add it"));
    }

    public String string(String key, String fallback) {
        return has(key) ? require(key).text() : fallback;
    }

    public long integer(String key, long fallback, long min, long max) {
        return has(key) ? require(key).integer(min, max) : fallback;
    }

    public double decimal(String key, double fallback, double min, double max) {
        return has(key) ? require(key).decimal(min, max) : fallback;
    }

    public boolean bool(String key, boolean fallback) {
        return has(key) ? require(key).bool() : fallback;
    }

    public long bytes(String key, long fallback) {
        return has(key) ? require(key).bytes() : fallback;
    }

    public long picos(String key, long fallbackPs) {
        return has(key) ? require(key).picos() : fallbackPs;
    }

    public <E extends Enum<E>> E choice(String key, E fallback) {
        return has(key) ? require(key).choice(fallback.getDeclaringClass()) : fallback;
    }

    /** A path, relative to the scenario's file, or to the working directory if it came from the command line. */
    public Optional<Path> path(String key) {
        return find(key).map(Setting::path);
    }

    /** The values of a list. A single value is a list of one, and an absent key an empty list. */
    public List<Setting> list(String key) {
        Value value = ask(key);
        List<Setting> settings = new ArrayList<>();
        if (value != null) {
            for (Value item : value instanceof Value.Array array ? array.items() : List.of(value)) {
                settings.add(setting(key, item));
            }
        }
        return settings;
    }

    /** A sub-table, empty if absent. Each call gives the same reading, so that several consumers can share it. */
    public Section table(String key) {
        Value value = Objects.requireNonNullElse(ask(key), Value.Table.empty(origin()));
        if (!(value instanceof Value.Table inner)) {
            throw new InputException(value.origin(), prefix + key + " must be a table; write [" + prefix + key + "]");
        }
        return children.computeIfAbsent(key, k -> new Section(prefix + k + ".", inner));
    }

    /** New readings of an array of tables, such as {@code [[workload]]}. */
    public List<Section> tables(String key) {
        Value value = ask(key);
        if (value == null) {
            return List.of();
        }
        if (!(value instanceof Value.Array array
                && (array.holdsTables() || array.items().isEmpty()))) {
            throw new InputException(
                    value.origin(),
                    "write each " + key + " in the scenario under [[" + prefix + key + "]], in double brackets");
        }
        if (array.items().size() > MAX_TABLES) {
            throw new InputException(
                    array.items().get(MAX_TABLES).origin(),
                    "more than the limit of " + MAX_TABLES + " [[" + prefix + key
                            + "]] tables; join those that are alike, or leave some out");
        }
        List<Section> sections = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Value item : array.items()) {
            Value.Table inner = (Value.Table) item;
            String name = inner.name().orElse(Integer.toString(sections.size() + 1));
            if (!names.add(name)) {
                throw new InputException(inner.origin(), "a second " + key + " is called '" + name + "'; rename one");
            }
            sections.add(new Section(prefix + key + "." + name + ".", inner));
        }
        return sections;
    }

    /** Takes every key not yet asked for. Sub-tables give dotted names, and lists are joined with commas. */
    public Map<String, Setting> remaining() {
        return takeRemaining(Value.class);
    }

    /** Takes only the dotted ones, such as module parameters, and leaves a mistyped plain key to be rejected. */
    public Map<String, Setting> remainingDotted() {
        return takeRemaining(Value.Table.class);
    }

    /** The keys that nobody has asked for yet, in the order written. */
    public List<String> unasked() {
        return table.entries().keySet().stream()
                .filter(key -> !asked.contains(key))
                .toList();
    }

    /** Refuses the first key of this table that nobody asked for. */
    public void rejectUnknown() {
        unasked().stream().findFirst().ifPresent(key -> {
            String advice = asked.isEmpty() ? "remove it" : Spelling.advice(key, asked);
            throw new InputException(origin(key), "unknown key '" + prefix + key + "'; " + advice);
        });
    }

    private Map<String, Setting> takeRemaining(Class<? extends Value> kind) {
        Map<String, Setting> flat = new LinkedHashMap<>();
        table.entries().forEach((key, value) -> {
            if (kind.isInstance(value) && asked.add(key)) {
                flatten(key, value, flat);
            }
        });
        return flat;
    }

    private void flatten(String key, Value value, Map<String, Setting> flat) {
        if (value instanceof Value.Table inner) {
            inner.entries().forEach((name, item) -> flatten(key + "." + name, item, flat));
        } else if (value instanceof Value.Array array && !array.items().isEmpty()) {
            String joined = array.items().stream()
                    .map(item -> setting(key, item).text())
                    .collect(Collectors.joining(","));
            flat.put(
                    key,
                    new Setting(
                            prefix + key,
                            joined,
                            array.origin(),
                            setting(key, array.items().get(0)).folder()));
        } else {
            flat.put(key, setting(key, value));
        }
    }

    private @Nullable Value ask(String key) {
        asked.add(key);
        return table.entries().get(key);
    }

    private Setting setting(String key, Value value) {
        if (value instanceof Setting setting) {
            return new Setting(prefix + key, setting.text(), setting.origin(), setting.folder());
        }
        throw new InputException(value.origin(), prefix + key + " takes a single value, not a list or a table");
    }
}
