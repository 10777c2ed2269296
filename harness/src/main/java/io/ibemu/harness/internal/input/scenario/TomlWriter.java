package io.ibemu.harness.internal.input.scenario;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.tomlj.Toml;

/**
 * Writes a scenario's tree as TOML. Only consumers know which values are paths, and a command line can hold some too, so
 * values stay as they are and the absolute folders that they are relative to are written beside them.
 */
final class TomlWriter {
    /** Values that read back as the same text without quotes. */
    private static final Pattern BARE =
            Pattern.compile("true|false|0|-?[1-9][0-9]{0,17}|(0|[1-9][0-9]{0,5})\\.[0-9]{0,5}[1-9]");

    private final StringBuilder out = new StringBuilder();
    private final Path folder;

    TomlWriter(Path folder) {
        this.folder = folder.toAbsolutePath();
    }

    String write(Value.Table root) {
        out.append("format = " + Scenario.FORMAT + "\n" + relativeTo(folder) + "\n");
        table("", root);
        return out.toString();
    }

    private void table(String prefix, Value.Table table) {
        table.entries().forEach((key, value) -> {
            if (value instanceof Setting setting) {
                assign(key, literal(setting.text()), List.of(setting));
            } else if (value instanceof Value.Array array && !array.holdsTables()) {
                StringJoiner list = new StringJoiner(", ", "[", "]");
                array.items().forEach(item -> list.add(literal(((Setting) item).text())));
                assign(key, list.toString(), array.items());
            }
        });
        table.entries().forEach((key, value) -> {
            String name = prefix + Toml.joinKeyPath(List.of(key));
            if (value instanceof Value.Table inner) {
                out.append("\n[" + name + "]\n");
                table(name + ".", inner);
            } else if (value instanceof Value.Array array && array.holdsTables()) {
                for (Value item : array.items()) {
                    out.append("\n[[" + name + "]]\n");
                    table(name + ".", (Value.Table) item);
                }
            }
        });
    }

    private void assign(String key, String literal, List<Value> settings) {
        String value = settings.stream()
                .map(Setting.class::cast)
                .filter(this::mayNameFileElsewhere)
                .findFirst()
                .map(setting -> "{ value = " + literal + ", " + relativeTo(setting.folder()) + " }")
                .orElse(literal);
        out.append(Toml.joinKeyPath(List.of(key)) + " = " + value + "\n");
    }

    private boolean mayNameFileElsewhere(Setting setting) {
        Path base = setting.folder().toAbsolutePath();
        return !base.equals(folder)
                && (setting.text().contains(" ") || new File(base.toFile(), setting.text()).exists());
    }

    private static String relativeTo(Path folder) {
        return TomlReader.RELATIVE_TO + " = " + literal(folder.toAbsolutePath().toString());
    }

    private static String literal(String text) {
        return BARE.matcher(text).matches() ? text : "\"" + Toml.tomlEscape(text) + "\"";
    }
}
