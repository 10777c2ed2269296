package io.ibemu.core.internal.text;

import java.util.HexFormat;

/** GUIDs as tools print them and users type them. */
public final class Guids {
    private static final int DIGITS = 16;

    private Guids() {}

    /** {@code 0x0002c9030004e938}. */
    public static String format(long guid) {
        return "0x" + digits(guid);
    }

    /** {@code 0002c9030004e938}. */
    public static String digits(long guid) {
        return HexFormat.of().toHexDigits(guid);
    }

    /**
     * Reads {@code 0x2c9030004e938}, {@code 0002c9030004e938}, {@code H-0002c9030004e938} or
     * {@code 0002:c903:0004:e938}. Anything else gives 0, which is no valid GUID.
     */
    public static long parse(String text) {
        if (text.regionMatches(true, 0, "0x", 0, 2)) {
            return hex(text, 2);
        }
        if (text.length() == DIGITS + 2 && text.charAt(1) == '-') {
            return hex(text, 2);
        }
        String bare = text.replace(":", "");
        return bare.length() == DIGITS ? hex(bare, 0) : 0;
    }

    private static long hex(String text, int start) {
        LineCursor cursor = new LineCursor(text, start);
        long value = cursor.hex();
        return cursor.atEnd() ? value : 0;
    }
}
