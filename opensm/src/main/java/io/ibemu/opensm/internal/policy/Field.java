package io.ibemu.opensm.internal.policy;

import io.ibemu.core.Origin;
import io.ibemu.opensm.internal.options.CNumber;
import java.util.ArrayList;
import java.util.List;

/** A keyword, and a value that has its {@link Shape}. */
record Field(String keyword, Origin origin, List<Token> value) {
    /** The only number, or the SL that ends a line of {@code qos-ulps}. */
    long lastNumber() {
        return number(value.size() - 1);
    }

    /** That number, which OpenSM checks. */
    int lastNumber(int least, int most, String advice) throws Rejection {
        long number = lastNumber();
        if (number < least || number > most) {
            throw new Rejection(origin, Long.toUnsignedString(number) + " is out of range; " + advice);
        }
        return (int) number;
    }

    /** Those before any colon. */
    Ranges ranges() {
        List<Ranges.Range> parts = new ArrayList<>();
        for (int at = 0; at < value.size() && value.get(at).kind() == Token.NUMBER; at += 2) {
            long first = number(at);
            at += isMark(at + 1, '-') ? 2 : 0;
            parts.add(Ranges.Range.of(first, number(at)));
            if (isMark(at + 1, ':')) {
                break;
            }
        }
        return new Ranges(parts);
    }

    /** The names or node types between commas. */
    List<String> names() {
        List<String> names = new ArrayList<>();
        StringBuilder name = new StringBuilder();
        for (int at = 0; at <= value.size(); at++) {
            if (at == value.size() || isMark(at, ',')) {
                names.add(name.toString().strip());
                name.setLength(0);
            } else {
                name.append(value.get(at).text());
            }
        }
        return names;
    }

    String name() {
        return names().get(0);
    }

    private long number(int at) {
        return CNumber.at(value.get(at).text(), 0).value();
    }

    private boolean isMark(int at, char mark) {
        return at < value.size() && value.get(at).kind() == mark;
    }
}
