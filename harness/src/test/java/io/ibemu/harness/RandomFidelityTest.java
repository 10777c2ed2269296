package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.run.Batch;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Fast runs against full ones, on {@link LongScenario}s. {@code -Dibemu.scenarios=N} takes more seeds. */
@Tag("slow")
class RandomFidelityTest {
    private static final int USUAL_SCENARIOS = 24;

    @Test
    void fastRunsAgreeWithFullOnes() {
        List<Long> seeds = LongStream.rangeClosed(1, Integer.getInteger("ibemu.scenarios", USUAL_SCENARIOS))
                .boxed()
                .toList();
        List<Fidelities> all = Batch.map(
                seeds, seed -> Fidelities.of(Scenario.parse(LongScenario.draw(seed), "drawn.toml")), done -> {});
        print("throughput", all, Fidelities::throughputError);
        print("completion time", all, Fidelities::timeError);
        print("p99", all, Fidelities::p99Error);
        print("played", all, Fidelities::played);

        SoftAssertions each = new SoftAssertions();
        for (int i = 0; i < all.size(); i++) {
            each.assertThatCode(all.get(i)::assertAgree)
                    .as(LongScenario.draw(seeds.get(i)))
                    .doesNotThrowAnyException();
        }
        each.assertAll();
        assertThat(all.stream().filter(runs -> runs.played() < 0.5)).hasSizeGreaterThan(all.size() / 2);
    }

    private static void print(String what, List<Fidelities> all, ToDoubleFunction<Fidelities> figure) {
        List<Fidelities> sorted =
                all.stream().sorted(Comparator.comparingDouble(figure)).toList();
        Fidelities worst = sorted.get(sorted.size() - 1);
        System.out.printf(
                Locale.ROOT,
                "%s: median %.2f%%, 19 in 20 within %.2f%%, worst %.2f%% (seed %d)%n",
                what,
                100 * figure.applyAsDouble(sorted.get(sorted.size() / 2)),
                100 * figure.applyAsDouble(sorted.get(sorted.size() * 19 / 20)),
                100 * figure.applyAsDouble(worst),
                worst.fast().seed());
    }
}
