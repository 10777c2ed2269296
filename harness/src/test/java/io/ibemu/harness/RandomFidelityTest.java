package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Batch;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Fast runs against full ones, on {@link LongScenario}s; {@code -Dibemu.scenarios=N} takes more seeds. A figure may be out of
 * tolerance only if it is a matter of chance: a full run whose starts are nudged must then be out of it too.
 */
@Tag("slow")
class RandomFidelityTest {
    private static final int USUAL_SCENARIOS = 16;
    private static final int NUDGES = 6;

    /** @param unexplained the differences that no nudged run shows */
    private record Trial(long seed, Fidelities runs, Set<String> unexplained) {
        static Trial of(long seed) {
            Fidelities runs = Fidelities.of(scenario(seed, 0));
            Set<String> unexplained = runs.differences();
            for (int nudge = 1; nudge <= NUDGES && !unexplained.isEmpty(); nudge++) {
                RunResult nudged = Runs.run(scenario(seed, nudge), "fidelity=packet");
                unexplained.removeAll(new Fidelities(nudged, runs.packet()).differences());
            }
            return new Trial(seed, runs, unexplained);
        }
    }

    @Test
    void fastRunsAgreeWithFullOnes() {
        List<Long> seeds = LongStream.rangeClosed(1, Integer.getInteger("ibemu.scenarios", USUAL_SCENARIOS))
                .boxed()
                .toList();
        List<Trial> all = Batch.map(seeds, Trial::of, done -> {});
        List<Trial> agreeing =
                all.stream().filter(trial -> trial.runs.differences().isEmpty()).toList();
        print("all", all);
        print("agreeing", agreeing);
        all.stream()
                .filter(trial -> !agreeing.contains(trial))
                .forEach(trial -> System.out.println("seed " + trial.seed + " differs in " + trial.runs.differences()
                        + ", and not by chance in " + trial.unexplained));

        assertThat(all)
                .allSatisfy(trial -> assertThat(trial.unexplained)
                        .as(LongScenario.draw(trial.seed, 0))
                        .isEmpty());
        assertThat(agreeing).hasSizeGreaterThan(all.size() * 4 / 5);
        assertThat(all.stream().filter(trial -> trial.runs.played() < 0.5)).hasSizeGreaterThan(all.size() / 3);
    }

    private static Scenario scenario(long seed, int nudge) {
        return Scenario.parse(LongScenario.draw(seed, nudge), "drawn.toml");
    }

    private static void print(String which, List<Trial> trials) {
        System.out.println(which + ": " + trials.size() + " scenarios");
        print("throughput", trials, Fidelities::throughputError);
        print("completion time", trials, Fidelities::timeError);
        print("p99", trials, Fidelities::p99Error);
        print("played", trials, Fidelities::played);
    }

    private static void print(String what, List<Trial> trials, ToDoubleFunction<Fidelities> figure) {
        double[] sorted =
                trials.stream().map(Trial::runs).mapToDouble(figure).sorted().toArray();
        System.out.printf(
                Locale.ROOT,
                "  %s: median %.2f%%, 9 in 10 within %.2f%%, worst %.2f%%%n",
                what,
                100 * sorted[sorted.length / 2],
                100 * sorted[sorted.length * 9 / 10],
                100 * sorted[sorted.length - 1]);
    }
}
