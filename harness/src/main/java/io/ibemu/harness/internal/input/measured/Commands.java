package io.ibemu.harness.internal.input.measured;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The commands that a file shows above its tables. They tell what a banner does not, or what a missing one would have. */
final class Commands {
    private final String fileName;
    private final Map<String, String> argumentsByProgram = new HashMap<>();
    private Optional<Banner.Mention> last = Optional.empty();

    Commands(String fileName) {
        this.fileName = fileName;
    }

    void read(String line) {
        Banner.Mention.in(line).ifPresent(mention -> {
            last = Optional.of(mention);
            argumentsByProgram.put(mention.program(), mention.arguments().stripTrailing());
        });
    }

    String argumentsOf(Benchmark benchmark) {
        return argumentsByProgram.getOrDefault(benchmark.program(), "");
    }

    /** A command speaks for one table. */
    void used(Optional<Benchmark> benchmark) {
        last = Optional.empty();
        benchmark.ifPresent(known -> argumentsByProgram.remove(known.program()));
    }

    /** The benchmark of a table that has no title; empty if it is one that cannot be read. */
    Optional<Benchmark> untitled(Columns columns, Origin heading, Notes notes) {
        if (last.isPresent()) {
            return last.get().benchmark();
        }
        List<Benchmark> alike =
                Stream.of(Benchmark.values()).filter(columns::suit).toList();
        List<Benchmark> named =
                alike.stream().filter(some -> fileName.contains(some.program())).toList();
        if (named.size() != 1) {
            throw new InputException(
                    heading,
                    "this table has no banner, and several benchmarks print such columns; paste it"
                            + " with its banner, or put its command on a line above it, as in '"
                            + alike.get(0).program() + "'");
        }
        notes.add(
                heading,
                "this table has no title, so the file's name says that it is of "
                        + named.get(0).program());
        return Optional.of(named.get(0));
    }
}
