package io.ibemu.harness.internal.studies.accuracy;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** A table of measurements, whose resource gives the hardware and the source, then the headings. */
record Published(String hardware, String source, List<Line> lines) {
    record Line(List<String> headings, List<String> cells) {
        /** Empty where the source gives nothing. */
        String text(String column) {
            int index = headings.indexOf(column);
            return index < cells.size() ? cells.get(index) : "";
        }

        double number(String column) {
            return Double.parseDouble(text(column));
        }

        int bytes() {
            return Integer.parseInt(text("bytes"));
        }
    }

    static Published read(String name) {
        List<String> text;
        try (InputStream in = Objects.requireNonNull(Published.class.getResourceAsStream(name + ".tsv"), name)) {
            text = new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<String> headings = cells(text.get(2));
        return new Published(
                uncommented(text.get(0)),
                uncommented(text.get(1)),
                text.stream()
                        .skip(3)
                        .map(line -> new Line(headings, cells(line)))
                        .toList());
    }

    Published where(Predicate<Line> wanted) {
        return new Published(hardware, source, lines.stream().filter(wanted).toList());
    }

    private static String uncommented(String line) {
        return line.substring("# ".length());
    }

    private static List<String> cells(String line) {
        return List.of(line.split("\t", -1));
    }
}
