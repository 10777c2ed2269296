package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.opensm.Bound;
import io.ibemu.opensm.Bound.Selector;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an MTU or a rate with its selector: {@code =2048}, {@code >10}, {@code max}, or the byte that saquery takes. */
final class Bounds {
    private static final Pattern READABLE = Pattern.compile("([<>=])\\s*(\\d{1,5}(?:\\.\\d{1,3})?)");
    private static final Pattern BYTE = Pattern.compile("0x\\p{XDigit}{1,2}|[1-9]\\d{0,2}");

    private Bounds() {}

    static Bound mtu(String text) {
        return read(text, bytes -> bytes == Math.rint(bytes) && Codes.mtuCode((int) bytes) != 0, Bound::ofMtuByte)
                .orElseThrow(
                        () -> new InputException(
                                Origin.of("--mtu"),
                                "'" + text
                                        + "' is not a selector with an MTU; write =2048, '>1024', '<4096' or max, or selector<<6 | code, as in 0x84"));
    }

    static Bound rate(String text) {
        return read(text, gbps -> Codes.rateCode(gbps) != 0, Bound::ofRateByte)
                .orElseThrow(
                        () -> new InputException(
                                Origin.of("--rate"),
                                "'" + text
                                        + "' is not a selector with a link rate; write =40, '>2.5', '<100' or max, or selector<<6 | code, as in 0x87"));
    }

    private static Optional<Bound> read(String given, DoublePredicate defined, IntFunction<Optional<Bound>> ofByte) {
        String text = given.strip().toLowerCase(Locale.ROOT);
        Matcher readable = READABLE.matcher(text);
        if (readable.matches()) {
            Selector selector = switch (readable.group(1)) {
                case ">" -> Selector.GREATER_THAN;
                case "<" -> Selector.LESS_THAN;
                default -> Selector.EXACTLY;
            };
            return Optional.of(new Bound(selector, Double.parseDouble(readable.group(2))))
                    .filter(bound -> defined.test(bound.value()));
        }
        if (text.equals("max")) {
            return Optional.of(new Bound(Selector.BEST, 0));
        }
        return BYTE.matcher(text).matches() && Integer.decode(text) <= 0xFF
                ? ofByte.apply(Integer.decode(text))
                : Optional.empty();
    }
}
