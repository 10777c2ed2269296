package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.core.testing.Prerequisites;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class ReproduceTest {
    private static final MathContext TWO_DIGITS = new MathContext(2);

    /** Where a user finds each experiment's figure among the rows of the example's first workload. */
    private static final Map<String, ToDoubleFunction<List<JsonObject>>> FIGURES = Map.of(
            "ipoib-queues", rows -> rows.get(0).get("gbps").getAsDouble(),
            "cq-moderation", rows -> meanUs(rows.subList(1, 2)),
            "sdma-dlid", rows -> meanUs(rows.subList(1, 4)),
            "pio-credits", rows -> rows.get(0).get("gbps").getAsDouble(),
            "tavor-mtu", rows -> rows.get(0).get("gbps").getAsDouble());

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(Mechanism.class)
    void theGainIsThatOfThePrintedExampleAndTheManualStatesIt(Mechanism mechanism) throws IOException {
        String name = mechanism.label();
        JsonObject found = Cli.run("reproduce", name, "--json")
                .json()
                .getAsJsonArray("experiments")
                .get(0)
                .getAsJsonObject();
        Path example = Files.writeString(
                folder.resolve("example.toml"), Cli.run("example", name).out());

        assertThat(found.get("before").getAsDouble())
                .isCloseTo(figure(example, name, "before"), withinPercentage(1e-6));
        assertThat(found.get("after").getAsDouble()).isCloseTo(figure(example, name, "patch"), withinPercentage(1e-6));
        assertThat(found.get("gain").getAsDouble())
                .isBetween(
                        found.get("gain_low").getAsDouble(),
                        found.get("gain_high").getAsDouble());
        assertThat(found.getAsJsonArray("costs")).isNotEmpty();

        String row = Files.readAllLines(Prerequisites.root().resolve("docs/mechanisms.md")).stream()
                .filter(line -> line.startsWith("| [`" + name))
                .findFirst()
                .orElseThrow();
        String[] cells = row.split(" \\| | to ", -1);
        assertThat(cells[1]).isEqualTo("`" + found.get("verdict").getAsString() + "`");
        List<String> fields = List.of("gain", "gain_low", "gain_high");
        for (int i = 0; i < fields.size(); i++) {
            assertThat(new BigDecimal(cells[2 + i]).round(TWO_DIGITS))
                    .as(fields.get(i))
                    .isEqualByComparingTo(
                            found.get(fields.get(i)).getAsBigDecimal().round(TWO_DIGITS));
        }
    }

    private static double figure(Path example, String name, String revision) {
        JsonObject result = Cli.run("run", example, "--set", "revisions." + name + "=" + revision, "--json")
                .json();
        List<JsonObject> rows =
                result.getAsJsonArray("workloads").get(0).getAsJsonObject().getAsJsonArray("rows").asList().stream()
                        .map(JsonElement::getAsJsonObject)
                        .toList();
        return FIGURES.get(name).applyAsDouble(rows);
    }

    private static double meanUs(List<JsonObject> rows) {
        return rows.stream()
                .mapToDouble(
                        row -> row.getAsJsonObject("latency_ns").get("mean").getAsDouble() / 1000)
                .average()
                .orElseThrow();
    }
}
