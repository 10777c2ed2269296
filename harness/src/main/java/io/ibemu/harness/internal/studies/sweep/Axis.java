package io.ibemu.harness.internal.studies.sweep;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.scenario.Scenario;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One {@code --vary}: a scenario key, and the values that it takes. */
record Axis(String key, List<String> values) {
    /** Reads {@code KEY=A,B}. A comma in double quotes or in brackets belongs to its value. */
    static Axis parse(String text) {
        Origin origin = Origin.of("--vary " + text);
        int equals = text.indexOf('=');
        if (equals < 0) {
            throw new InputException(origin, "write KEY=A,B,..., as in opensm.routing_engine=minhop,updn");
        }
        List<String> values = split(text.substring(equals + 1), origin);
        Set<String> seen = new HashSet<>();
        for (String value : values) {
            if (value.isEmpty()) {
                throw new InputException(origin, "a value is empty; put one comma between values, and none at the end");
            }
            if (!seen.add(value)) {
                throw new InputException(
                        origin,
                        "'" + value + "' is there twice; remove one, or put a value that has commas in \"quotes\"");
            }
        }
        return new Axis(text.substring(0, equals).strip(), values);
    }

    Scenario apply(Scenario scenario, String value) {
        Scenario cleared = switch (key) {
            case "fabric.topology" -> scenario.without("fabric.generate");
            case "fabric.generate" -> scenario.without("fabric.topology");
            default -> scenario;
        };
        return cleared.with(key, value, Origin.of("--vary " + key + "=" + value));
    }

    /** A value as tables show it. */
    static String label(String value) {
        boolean quoted = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
        return quoted ? value.substring(1, value.length() - 1) : value;
    }

    private static List<String> split(String list, Origin origin) {
        List<String> values = new ArrayList<>();
        boolean quoted = false;
        boolean escaped = false;
        int depth = 0;
        int start = 0;
        for (int i = 0; i < list.length(); i++) {
            char c = list.charAt(i);
            if (quoted) {
                quoted = escaped || c != '"';
                escaped = !escaped && c == '\\';
            } else if (c == '"') {
                quoted = true;
            } else if (c == '[' || c == ']') {
                depth += c == '[' ? 1 : -1;
            } else if (c == ',' && depth == 0) {
                values.add(list.substring(start, i).strip());
                start = i + 1;
            }
        }
        if (quoted || depth != 0) {
            throw new InputException(origin, "a quote or a bracket has no partner; add it");
        }
        values.add(list.substring(start).strip());
        return List.copyOf(values);
    }
}
