package io.ibemu.harness.internal.results.format;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Aligned columns: figures to the right, and text to the left. A column with no value at all is left out. */
public final class TextTable {
    private static final String GAP = "  ";
    private static final String NUMBER_STARTS = "0123456789+-" + Tails.MARK;

    /** A column's text. It is numeric if every cell begins as a number does, but not as a GUID. */
    public record Column(String heading, List<String> cells, boolean numeric) {}

    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    public TextTable(String... headings) {
        this(List.of(headings));
    }

    public TextTable(List<String> headings) {
        this.headings = headings.stream().map(PlainText::line).toList();
    }

    /** A figure with two decimals, or more if it is small; whole and large ones have none. */
    public static String figure(double value) {
        if (!Double.isFinite(value)) {
            return "-";
        }
        double size = Math.abs(value);
        int decimals =
                size >= 1000 || value == Math.rint(value) ? 0 : size >= 1 ? 2 : 2 - (int) Math.floor(Math.log10(size));
        return new BigDecimal(value).setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
    }

    public void add(String... cells) {
        add(List.of(cells));
    }

    public void add(List<String> cells) {
        if (cells.size() != headings.size()) {
            throw new IllegalArgumentException(cells.size() + " cells for " + headings.size() + " columns");
        }
        rows.add(cells.stream().map(PlainText::line).toList());
    }

    public int rowCount() {
        return rows.size();
    }

    /** The columns that have any value. */
    public List<Column> columns() {
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < headings.size(); i++) {
            List<String> cells = new ArrayList<>();
            boolean numeric = true;
            boolean empty = true;
            for (List<String> row : rows) {
                String cell = row.get(i);
                cells.add(cell);
                empty &= cell.isEmpty();
                numeric &= cell.isEmpty() || (NUMBER_STARTS.indexOf(cell.charAt(0)) >= 0 && !cell.startsWith("0x"));
            }
            if (!empty) {
                columns.add(new Column(headings.get(i), cells, numeric));
            }
        }
        return columns;
    }

    @Override
    public String toString() {
        StringBuilder[] lines = new StringBuilder[rows.size() + 1];
        Arrays.setAll(lines, i -> new StringBuilder());
        for (Column column : columns()) {
            int width = column.heading().length();
            for (String cell : column.cells()) {
                width = Math.max(width, cell.length());
            }
            for (int i = 0; i < lines.length; i++) {
                String cell = i == 0 ? column.heading() : column.cells().get(i - 1);
                String padding = " ".repeat(width - cell.length());
                lines[i].append(column.numeric() ? padding + cell : cell + padding)
                        .append(GAP);
            }
        }
        StringBuilder text = new StringBuilder();
        for (StringBuilder line : lines) {
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
