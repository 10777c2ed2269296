package io.ibemu.harness.internal.input.measured;

import java.util.Collections;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * How a benchmark was run, apart from its sizes and iterations.
 *
 * @param options those that differ from the program's defaults, or may; one that takes no value has an empty one
 */
public record Shape(Benchmark benchmark, Map<Option, String> options) {
    public Shape {
        options = Collections.unmodifiableMap(new TreeMap<>(options));
    }

    /** The value of a numeric option; 0 if it is neither given nor has a fixed default. */
    public int count(Option option) {
        return options.containsKey(option) ? Integer.parseInt(options.get(option)) : option.usualCount();
    }

    public Shape with(Option option, int count) {
        Map<Option, String> changed = new TreeMap<>(options);
        changed.put(option, String.valueOf(count));
        return new Shape(benchmark, changed);
    }

    public Shape without(Option option) {
        Map<Option, String> changed = new TreeMap<>(options);
        changed.remove(option);
        return new Shape(benchmark, changed);
    }

    /** The ways in which payload flows at once. */
    public int directions() {
        return benchmark == Benchmark.OSU_BIBW || options.containsKey(Option.TWO_WAY) ? 2 : 1;
    }

    /** A command line that runs it so between two hosts. */
    public String command() {
        StringJoiner words = new StringJoiner(" ");
        if (options.containsKey(Option.PAIRS)) {
            words.add("mpirun -np " + 2 * count(Option.PAIRS));
        }
        words.add(benchmark.program());
        options.forEach((option, value) -> words.add((option.flag() + " " + value).strip()));
        return words.toString();
    }
}
