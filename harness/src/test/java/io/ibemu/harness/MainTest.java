package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.cli.Dispatcher;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Syntax;
import io.ibemu.harness.internal.cli.Terminal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
    static final class End implements Subcommand {
        private int exitCode;
        private String failure = "";
        private List<String> words = List.of();

        @Override
        public void declare(Syntax syntax) {
            syntax.describe("Ends as it is told to.");
            syntax.examples("Example:", "ibemu end --exit 1");
            syntax.option("--exit", "N", int.class, "The exit code.", value -> exitCode = value);
            syntax.hidden("--throw", String.class, value -> failure = value);
        }

        @Override
        public void trailingCommand(List<String> words) {
            this.words = words;
        }

        @Override
        public int run(Terminal terminal) {
            switch (failure) {
                case "input" -> throw new InputException(new Origin("a.toml", 3), "bad \033[2J");
                case "memory" -> throw new OutOfMemoryError();
                case "bug" -> throw new IllegalStateException();
                default -> terminal.out().print(words);
            }
            return exitCode;
        }
    }

    private static Cli run(Object... args) {
        Dispatcher commands = new Dispatcher();
        commands.add("end", "Ends", End::new);
        commands.add("other", "Is never made", () -> {
            throw new AssertionError();
        });
        return Cli.run(commands, args);
    }

    @Test
    void everyCommandIsListedAndHasAnExample() {
        assertThat(Cli.run("--help").out()).contains("Examples:");
        for (String name : Main.commands().names()) {
            assertThat(Cli.run("--help").out()).contains("\n  " + name + " ");
            assertThat(Cli.run(name, "--help").out()).containsIgnoringCase("example");
        }
        assertThat(run("help", "end").out()).contains("Usage: ibemu end", "--exit", "Example:");
    }

    @Test
    void passesOnTheExitCodeAndTheTrailingCommand() {
        assertThat(run("end", "--exit", 1, "--", "tool", "--help")).isEqualTo(new Cli(1, "[tool, --help]", ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ned                | did you mean 'end'?
            end --exot=1       | did you mean '--exit'?
            end --exit x       | 'x' is not an int
            end --throw input  | a.toml:3: bad \\u001b[2J
            end --throw memory | IBEMU_JAVA_OPTS
            """)
    void refusesWithOneLine(String line, String message) {
        Cli cli = run((Object[]) line.split(" ", -1));
        assertThat(cli.exitCode()).isEqualTo(2);
        assertThat(cli.out()).isEmpty();
        assertThat(cli.err()).hasLineCount(1).contains(message);
    }

    @Test
    void aCrashIsNotAVerdict() {
        assertThat(run("end", "--throw", "bug").exitCode()).isEqualTo(70);
    }
}
