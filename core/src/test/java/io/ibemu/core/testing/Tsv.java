package io.ibemu.core.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.kapi.text.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A table of reference values: tab-separated, with one header line. */
public final class Tsv {
    private Tsv() {}

    /** One line, by column name. */
    public record Row(Map<String, String> cells) {
        public String text(String column) {
            return Objects.requireNonNull(cells.get(column), column);
        }

        public long longValue(String column) {
            return Long.parseLong(text(column));
        }

        public int intValue(String column) {
            return Integer.parseInt(text(column));
        }
    }

    /** Reads a table, which must have rows. */
    public static List<Row> read(Path file) {
        List<String[]> lines = TextFile.read(file, TextFile.LARGE_LIMIT_BYTES)
                .text()
                .lines()
                .filter(line -> !line.isBlank())
                .map(line -> line.split("\t", -1))
                .toList();
        assertThat(lines).as("lines of %s", file).hasSizeGreaterThan(1);
        String[] header = lines.get(0);
        List<Row> rows = new ArrayList<>();
        for (String[] line : lines.subList(1, lines.size())) {
            Map<String, String> cells = new LinkedHashMap<>();
            for (int i = 0; i < line.length; i++) {
                cells.put(header[i], line[i]);
            }
            rows.add(new Row(cells));
        }
        return rows;
    }
}
