package io.ibemu.harness.internal.studies.sweep;

import io.ibemu.harness.internal.input.scenario.Scenario;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a sweep's tables and charts call the keys that it varies. */
final class Headings {
    private static final Pattern OPTION = Pattern.compile("workload\\.(.+)\\." + Scenario.OPTION_TABLE + "\\.([^.]+)");

    private Headings() {}

    /** The keys' headings, and then those of a table's other columns. */
    static List<String> before(List<String> others, List<String> keys) {
        return Stream.concat(keys.stream().map(key -> of(key, keys, others)), others.stream())
                .toList();
    }

    static List<String> of(List<String> keys) {
        return before(List.of(), keys);
    }

    /** A command's option goes by its own name, with its workload's before it if another column has that name too. */
    private static String of(String key, List<String> keys, List<String> others) {
        Matcher option = OPTION.matcher(key);
        if (!option.matches()) {
            return key;
        }
        String name = option.group(2);
        long alike = keys.stream().filter(other -> briefly(other).equals(name)).count();
        return alike > 1 || others.contains(name) ? option.group(1) + "." + name : name;
    }

    /** The name of an option, or all of any other key. */
    private static String briefly(String key) {
        return OPTION.matcher(key).replaceFirst("$2");
    }
}
