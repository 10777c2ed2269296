package io.ibemu.harness.internal.studies.reproduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.junit.jupiter.api.Test;

class Hfi1ExperimentsTest {
    @Test
    void theDlidFreesOthersUnlessTheirLidsCollideOrTheVlBinds() {
        Outcome outcome = new SdmaDlidExperiment().run(part -> {});
        assertThat(outcome.headline().gain()).isGreaterThan(5);
        assertThat(cell(outcome, 0, "strided", "patch", "others us"))
                .isEqualTo(outcome.headline().after());
        assertThat(cell(outcome, 0, "colliding", "patch", "others us"))
                .isEqualTo(outcome.headline().before());
        assertThat(cell(outcome, 1, "others queue 16 too", "patch", "each other Gb/s"))
                .isCloseTo(cell(outcome, 1, "others queue 16 too", "patch", "slow Gb/s"), withinPercentage(5));
    }

    @Test
    void smallKernelContextsFeedUsersAndKeepVerbs() {
        Outcome outcome = new PioCreditsExperiment().run(part -> {});
        assertThat(cell(outcome, 0, 16, "before", "user credits")).isEqualTo(493);
        assertThat(cell(outcome, 0, 16, "patch", "user credits")).isEqualTo(993);
        assertThat(cell(outcome, 0, 48, "patch", "pair Mpps"))
                .isGreaterThan(cell(outcome, 0, 48, "before", "pair Mpps"));
        assertThat(cell(outcome, 0, 140, "patch", "verbs Mpps"))
                .isCloseTo(cell(outcome, 0, 140, "before", "verbs Mpps"), withinPercentage(2));
        assertThat(cell(outcome, 1, "patch", 102, "Mpps"))
                .isGreaterThan(cell(outcome, 1, "patch, old threshold", 102, "Mpps"));
        assertThat(cell(outcome, 2, 8, "patch", "credit returns"))
                .isGreaterThan(cell(outcome, 2, 8, "before", "credit returns"));
    }

    /** In the row that starts with two cells. */
    private static double cell(Outcome outcome, int index, Object first, Object second, String heading) {
        Outcome.Table table = outcome.tables().get(index);
        List<Object> row = table.rows().stream()
                .filter(cells -> cells.subList(0, 2).equals(List.of(first, second)))
                .findFirst()
                .orElseThrow();
        return ((Number) row.get(table.headings().indexOf(heading))).doubleValue();
    }
}
