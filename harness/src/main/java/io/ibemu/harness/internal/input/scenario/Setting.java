package io.ibemu.harness.internal.input.scenario;

import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.kapi.text.Spelling;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One value as text, to be read as whatever type its consumer needs.
 *
 * @param key what messages call it
 * @param text the value
 * @param origin where it was written
 * @param folder what a path in it is relative to
 */
public record Setting(String key, String text, Origin origin, Path folder) implements Value {
    private static final int LONGEST_NUMBER = 40;
    private static final List<Long> MTUS = List.of(256L, 512L, 1024L, 2048L, 4096L, 8192L, 10240L);

    /** A whole number, decimal or {@code 0x} hexadecimal. */
    public long integer(long min, long max) {
        String digits = text.strip().replace("_", "");
        try {
            long value = digits.regionMatches(true, 0, "0x", 0, 2)
                    ? Long.parseLong(digits.substring(2), 16)
                    : Long.parseLong(digits);
            if (value >= min && value <= max) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw mustBe("a whole number from " + min + " to " + max);
        }
        throw mustBe("from " + min + " to " + max);
    }

    public double decimal(double min, double max) {
        try {
            double value = text.length() > LONGEST_NUMBER ? Double.NaN : new BigDecimal(text.strip()).doubleValue();
            if (value >= min && value <= max) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw mustBe("a number such as 0.5");
        }
        throw mustBe("from " + min + " to " + max);
    }

    public boolean bool() {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw mustBe("true or false");
        };
    }

    /** Whether {@link #bool} takes it. */
    public boolean isBool() {
        return text.strip().matches("(?i)true|yes|on|1|false|no|off|0");
    }

    public long bytes() {
        return Quantities.bytes(text, origin);
    }

    public long picos() {
        return Quantities.picos(text, origin);
    }

    public long bitsPerSecond() {
        return Quantities.bitsPerSecond(text, origin);
    }

    public int mtuBytes() {
        if (!MTUS.contains(bytes())) {
            throw mustBe("256, 512, 1024, 2048 or 4096, or on Omni-Path 8192 or 10240");
        }
        return (int) bytes();
    }

    public Path path() {
        if (text.isBlank()) {
            throw mustBe("a file name");
        }
        try {
            return folder.resolve(text.equals("-") ? Inputs.STANDARD_INPUT : text);
        } catch (InvalidPathException e) {
            throw mustBe("a file name that this system's locale can spell");
        }
    }

    /** An enum constant, in any letter case; {@code ALL_TO_ALL} is written {@code all-to-all}. */
    public <E extends Enum<E>> E choice(Class<E> type) {
        List<String> names = new ArrayList<>();
        for (E constant : type.getEnumConstants()) {
            String name = constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
            if (name.equalsIgnoreCase(text.strip().replace('_', '-'))) {
                return constant;
            }
            names.add(name);
        }
        throw new InputException(origin, "unknown " + key + " '" + text + "'; " + Spelling.advice(text, names));
    }

    /** The error for a value that its consumer cannot use. */
    public InputException mustBe(String what) {
        return new InputException(origin, key + " must be " + what + ", not '" + text + "'");
    }

    /** A part of its text, to be read under the same key and place. */
    public Setting withText(String part) {
        return new Setting(key, part, origin, folder);
    }
}
