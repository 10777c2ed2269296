package io.ibemu.harness.internal.results.format;

import io.ibemu.core.kapi.text.Quantities;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes CSV in which users' text stays text. */
public final class Csv {
    /** How the cells begin that a spreadsheet would work out instead of showing. */
    private static final Pattern FORMULA = Pattern.compile("(?U)\\s*[=+@-]|[\t\r\n]");

    private Csv() {}

    /** One line, with its end. */
    public static String record(List<?> cells) {
        return cells.stream().map(Csv::cell).collect(Collectors.joining(",", "", "\r\n"));
    }

    public static String cell(Object value) {
        if (value instanceof Number) {
            return value instanceof Double number ? Quantities.formatExactly(number) : value.toString();
        }
        String text = value.toString();
        String inert = FORMULA.matcher(text).lookingAt() ? "'" + text : text;
        return text.isEmpty() ? "" : '"' + inert.replace("\"", "\"\"") + '"';
    }
}
