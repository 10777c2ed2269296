package io.ibemu.harness.internal.results.format;

import java.util.HexFormat;

/** Makes users' text safe to print: it cannot move the cursor, change colours or reorder a line. */
public final class PlainText {
    private PlainText() {}

    /** Spells out control characters, line breaks among them. */
    public static String line(String text) {
        return escape(text, false);
    }

    /** The same, for a message that may have several lines. */
    public static String lines(String text) {
        return escape(text, true);
    }

    private static String escape(String text, boolean keepNewlines) {
        StringBuilder plain = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean control = Character.isISOControl(c) || Character.getType(c) == Character.FORMAT;
            if (control && !(keepNewlines && c == '\n')) {
                plain.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                plain.append(c);
            }
        }
        return plain.toString();
    }
}
