package io.ibemu.opensm.internal.options;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.subnet.CongestionControl;
import io.ibemu.core.subnet.PortQos;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The values of the {@code cc_*} keys that are more than a number. {@code what} names the value in an error message. */
public final class CongestionText {

    /** OpenSM reads no more of a CCT. */
    private static final int MOST_GAPS = 128;

    private static final int MOST_SHIFT = 3;
    private static final int MOST_MULTIPLIER = (1 << 14) - 1;
    private static final int MASK_DIGITS = 64;
    private static final int HEX = 16;

    private CongestionText() {}

    /** The ports of a mask, which is in hexadecimal with or without 0x. */
    public static Set<Integer> ports(String what, String text, Origin origin) {
        String digits = text.replaceFirst("^0[xX]", "");
        if (!digits.matches("\\p{XDigit}{1," + MASK_DIGITS + "}")) {
            throw new InputException(
                    origin,
                    what + " cannot be '" + text + "'; write up to " + MASK_DIGITS
                            + " hexadecimal digits with a bit for each port, as 0x1fe for ports 1 to 8");
        }
        BigInteger mask = new BigInteger(digits, HEX);
        return IntStream.range(0, mask.bitLength())
                .filter(mask::testBit)
                .boxed()
                .collect(Collectors.toSet());
    }

    public static List<CongestionControl.Gap> gaps(String what, String text, Origin origin) {
        List<CongestionControl.Gap> table = new ArrayList<>();
        for (String entry : Values.entries(what, text, MOST_GAPS, origin)) {
            String[] parts = entry.split(":", -1);
            if (parts.length != 2) {
                throw new InputException(
                        origin, what + " has the entry '" + entry + "'; write SHIFT:MULTIPLIER, as in 0:0,3:1,3:2");
            }
            table.add(new CongestionControl.Gap(
                    (int) Values.number("a shift in " + what, parts[0], 0, MOST_SHIFT, origin),
                    (int) Values.number("a multiplier in " + what, parts[1], 0, MOST_MULTIPLIER, origin)));
        }
        return table;
    }

    /** The value of each SL that a list of {@code SL VALUE} names. A later one wins, and a value alone is for all SLs. */
    public static SortedMap<Integer, Long> bySl(String what, String text, long max, Origin origin) {
        SortedMap<Integer, Long> values = new TreeMap<>();
        for (String entry : text.split(",", -1)) {
            String[] words = entry.strip().split("\\s+", 2);
            long value = Values.number(what, words[words.length - 1], 0, max, origin);
            if (words.length == 1) {
                IntStream.range(0, PortQos.SLS).forEach(sl -> values.put(sl, value));
            } else {
                values.put((int) Values.number("the SL in " + what, words[0], 0, PortQos.SLS - 1, origin), value);
            }
        }
        return values;
    }

    static String ofSls(SortedMap<Integer, Long> values) {
        return values.entrySet().stream()
                .map(entry -> entry.getKey() + " " + entry.getValue())
                .collect(Collectors.joining(","));
    }
}
