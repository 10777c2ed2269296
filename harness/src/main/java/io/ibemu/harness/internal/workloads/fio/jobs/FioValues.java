package io.ibemu.harness.internal.workloads.fio.jobs;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers as fio writes them. */
final class FioValues {
    /** 30 days. */
    static final long LONGEST_PS = 30 * 86_400 * Time.SECOND;

    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,19}|0x\\p{XDigit}{1,15})\\s*(?:([kmgtp])(i?))?b?");
    private static final Pattern DURATION = Pattern.compile("(\\d{1,19})\\s*([a-z]*)");
    private static final Map<String, Long> TIME_UNITS = Map.of(
            "us",
            Time.MICROSECOND,
            "usec",
            Time.MICROSECOND,
            "ms",
            Time.MILLISECOND,
            "msec",
            Time.MILLISECOND,
            "s",
            Time.SECOND,
            "sec",
            Time.SECOND,
            "m",
            60 * Time.SECOND,
            "h",
            3600 * Time.SECOND,
            "d",
            86_400 * Time.SECOND);

    private final boolean plainIsBinary;
    private final Notes notes;

    /** With fio's default {@code kb_base} of 1024, "k" is 1024 and "ki" is 1000. */
    FioValues(boolean plainIsBinary, Notes notes) {
        this.plainIsBinary = plainIsBinary;
        this.notes = notes;
    }

    /** A number of bytes or of anything else, with an optional multiplier. */
    long amount(Setting value) {
        Matcher parts = AMOUNT.matcher(value.text().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw value.mustBe("a whole number such as 512, 4k or 1g");
        }
        String digits = parts.group(1);
        BigInteger amount = digits.startsWith("0x") ? new BigInteger(digits.substring(2), 16) : new BigInteger(digits);
        if (parts.group(2) != null) {
            boolean plain = parts.group(3).isEmpty();
            amount = amount.multiply(
                    BigInteger.valueOf(plain == plainIsBinary ? 1024 : 1000).pow(1 + "kmgtp".indexOf(parts.group(2))));
            if (plainIsBinary && !plain) {
                notes.add(
                        value.origin(),
                        value.key() + "=" + value.text() + " is " + amount + ", as fio reads it without kb_base=1000");
            }
        }
        if (amount.bitLength() >= Long.SIZE - 1) {
            throw value.mustBe("below 4096p");
        }
        return amount.longValue();
    }

    static long picos(Setting value, long defaultUnitPs) {
        Matcher parts = DURATION.matcher(value.text().toLowerCase(Locale.ROOT));
        if (!parts.matches() || !(parts.group(2).isEmpty() || TIME_UNITS.containsKey(parts.group(2)))) {
            throw value.mustBe("a whole number with an optional unit, such as 60, 500ms or 2m");
        }
        long unitPs = TIME_UNITS.getOrDefault(parts.group(2), defaultUnitPs);
        if (Double.parseDouble(parts.group(1)) * (double) unitPs > LONGEST_PS) {
            throw value.mustBe("at most 30d");
        }
        return Long.parseLong(parts.group(1)) * unitPs;
    }

    /** The parts of a value, empty ones included. */
    static List<Setting> split(Setting value, String separator) {
        return Arrays.stream(value.text().split(separator, -1))
                .map(part -> new Setting(value.key(), part.strip(), value.origin(), value.folder()))
                .toList();
    }
}
