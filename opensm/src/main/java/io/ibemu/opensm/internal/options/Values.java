package io.ibemu.opensm.internal.options;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Quotes;
import io.ibemu.core.subnet.PortQos;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads values that a user gives to ibemu, and refuses bad ones. {@code what} names the value in an error message. */
public final class Values {
    private Values() {}

    public static boolean flag(String what, String text, Origin origin) {
        if (!text.equalsIgnoreCase("TRUE") && !text.equalsIgnoreCase("FALSE")) {
            throw new InputException(origin, what + " cannot be '" + text + "'; write TRUE or FALSE");
        }
        return text.equalsIgnoreCase("TRUE");
    }

    /** A number as C reads it: decimal, 0x hexadecimal or 0 octal. */
    public static long number(String what, String text, long min, long max, Origin origin) {
        String digits = text.strip();
        CNumber number = CNumber.at(digits, 0);
        long value = number.value();
        if (!number.fills(digits) || value < min || value > max || (value < 0 && !digits.startsWith("-"))) {
            throw new InputException(
                    origin, what + " cannot be '" + text + "'; write a number from " + min + " to " + max);
        }
        return value;
    }

    /** A number of 64 bits. */
    public static long unsigned(String what, String text, Origin origin) {
        String digits = text.strip();
        CNumber number = CNumber.at(digits, 0);
        boolean isTooLarge = number.value() == -1 && !digits.matches("(?i)0x0*f{16}|18446744073709551615");
        if (!number.fills(digits) || digits.startsWith("-") || isTooLarge) {
            throw new InputException(
                    origin, what + " cannot be '" + text + "'; write a number of up to 64 bits, such as 0x1061144");
        }
        return number.value();
    }

    /** Without the white space and the one pair of quotes around it. */
    public static String unquoted(String text) {
        return Quotes.strip(text.strip());
    }

    public static List<PortQos.Turn> arbitration(String what, String text, Origin origin) {
        List<PortQos.Turn> table = new ArrayList<>();
        for (String entry : entries(what, text, QosText.MAX_TURNS, origin)) {
            int colon = entry.indexOf(':');
            if (colon < 0) {
                throw new InputException(
                        origin, what + " has the entry '" + entry + "'; write VL:WEIGHT, as in 0:64,1:32");
            }
            table.add(new PortQos.Turn(
                    (int) number("a VL in " + what, entry.substring(0, colon), 0, PortQos.VL15 - 1, origin),
                    (int) number("a weight in " + what, entry.substring(colon + 1), 0, 255, origin)));
        }
        return table;
    }

    /** The VLs of the first SLs; OpenSM puts the rest on VL 0. */
    public static List<Integer> slToVl(String what, String text, Origin origin) {
        List<Integer> vls = new ArrayList<>();
        for (String entry : entries(what, text, PortQos.SLS, origin)) {
            vls.add((int) number("a VL in " + what, entry, 0, PortQos.VL15, origin));
        }
        return vls;
    }

    static List<String> entries(String what, String text, int limit, Origin origin) {
        List<String> entries = Arrays.stream(text.split(",", -1))
                .filter(entry -> !entry.isBlank())
                .toList();
        if (entries.isEmpty() || entries.size() > limit) {
            throw new InputException(origin, what + " has " + entries.size() + " entries; give 1 to " + limit);
        }
        return entries;
    }
}
