package io.ibemu.harness.internal.input.scenario;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Quantities;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseOptions;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** Turns TOML into a scenario's tree. */
final class TomlReader {
    /**
     * Names the folder that paths are relative to: for the file at the top level, and for one value in {@code key = {
     * value = "a.topo", relative_to = "/data" }}.
     */
    static final String RELATIVE_TO = "relative_to";

    /** Less than other files may have, since the TOML parser takes over a hundred times the text in memory. */
    static final int LIMIT_BYTES = 1 << 20;

    private static final int MAX_DEPTH = 16;

    private final TomlParseResult toml;
    private final String source;
    private final Path folder;

    TomlReader(String text, String source, Path fileFolder) {
        if (text.isBlank()) {
            throw new InputException(Origin.of(source), "the scenario is empty; it needs at least 'format = 1'");
        }
        if (text.length() > LIMIT_BYTES) {
            String limit = Quantities.formatBytes(LIMIT_BYTES);
            throw new InputException(Origin.of(source), "larger than the limit of " + limit + "; is it a scenario?");
        }
        this.source = source;
        this.toml = parse(text);
        if (toml.hasErrors()) {
            TomlParseError error = toml.errors().get(0);
            throw new InputException(
                    origin(error.position()),
                    "not a TOML scenario: " + error.getMessage()
                            + "; write key = value, with text and units in straight quotes, as in size = \"4KiB\"");
        }
        this.folder = folderOf(toml, fileFolder);
    }

    /** Reads a value from the command line: as TOML if it is a quoted string or a list, and otherwise as it stands. */
    static Value value(String text, Origin origin, Path folder) {
        if (text.startsWith("\"") || text.startsWith("[")) {
            TomlParseResult parsed = parse("value = " + text);
            Object value = parsed.hasErrors() ? null : parsed.get("value");
            if (value instanceof TomlArray array) {
                List<Value> items = new ArrayList<>();
                array.toList().forEach(item -> items.add(scalar(item, origin, folder)));
                return new Value.Array(items, origin);
            }
            if (value != null) {
                return scalar(value, origin, folder);
            }
        }
        return new Setting("", text, origin, folder);
    }

    static List<String> keyPath(String dottedKey, Origin origin) {
        List<String> path;
        try {
            path = Toml.parseDottedKey(dottedKey.strip());
        } catch (IllegalArgumentException e) {
            throw new InputException(
                    origin,
                    "'" + dottedKey + "' is not a key; write one such as fabric.link"
                            + (dottedKey.contains("[")
                                    ? ", and put a name with brackets in double quotes: fabric.port.\"leaf0[9]\".link"
                                    : ""));
        }
        checkDepth(path.size(), origin);
        return path;
    }

    Path folder() {
        return folder;
    }

    Value.Table root() {
        return table(toml, Origin.of(source), folder, 0).with(RELATIVE_TO, null);
    }

    private Value.Table table(TomlTable table, Origin origin, Path base, int depth) {
        Map<String, Value> entries = new LinkedHashMap<>();
        for (Map.Entry<String, Object> entry : table.entrySet()) {
            Origin at = origin(table.inputPositionOf(List.of(entry.getKey())));
            entries.put(entry.getKey(), convert(entry.getValue(), at, base, depth + 1));
        }
        return new Value.Table(entries, origin);
    }

    private Value convert(Object value, Origin origin, Path base, int depth) {
        checkDepth(depth, origin);
        if (value instanceof TomlTable table) {
            return table.keySet().equals(Set.of("value", RELATIVE_TO))
                    ? convert(Objects.requireNonNull(table.get("value")), origin, folderOf(table, base), depth + 1)
                    : table(table, origin, base, depth);
        }
        if (!(value instanceof TomlArray array)) {
            return scalar(value, origin, base);
        }
        List<Value> items = new ArrayList<>();
        for (int i = 0; i < array.size(); i++) {
            Value item = convert(array.get(i), origin(array.inputPositionOf(i)), base, depth + 1);
            if (item instanceof Value.Array
                    || (i > 0 && item.getClass() != items.get(0).getClass())) {
                throw new InputException(origin, "a list holds either plain values or tables; take the others out");
            }
            items.add(item);
        }
        return new Value.Array(items, origin);
    }

    private Path folderOf(TomlTable table, Path base) {
        Object named = table.get(List.of(RELATIVE_TO));
        Origin origin = origin(table.inputPositionOf(List.of(RELATIVE_TO)));
        return named == null
                ? base
                : new Setting(RELATIVE_TO, scalar(named, origin, base).text(), origin, base).path();
    }

    private Origin origin(@Nullable TomlPosition position) {
        return new Origin(source, position == null ? 0 : position.line());
    }

    private static Setting scalar(Object value, Origin origin, Path folder) {
        if (value instanceof TomlTable || value instanceof TomlArray) {
            throw new InputException(origin, "a list or table where a plain value belongs; give one value");
        }
        String text = value instanceof Double number && Double.isFinite(number)
                ? Quantities.formatExactly(number)
                : value.toString();
        return new Setting("", text, origin, folder);
    }

    private static TomlParseResult parse(String text) {
        return Toml.parse(
                text.replace('\u00A0', ' '), TomlParseOptions.sourceless().withMaxNestingDepth(MAX_DEPTH));
    }

    private static void checkDepth(int depth, Origin origin) {
        if (depth > MAX_DEPTH) {
            throw new InputException(origin, "nested more than " + MAX_DEPTH + " deep; no setting needs that");
        }
    }
}
