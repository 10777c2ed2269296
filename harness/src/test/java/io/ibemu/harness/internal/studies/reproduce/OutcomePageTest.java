package io.ibemu.harness.internal.studies.reproduce;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutcomePageTest {
    @Test
    void aTableOverANumberIsChartedByRevisionOrByColumn() {
        List<List<Object>> rows = IntStream.range(0, 8)
                .mapToObj(i -> List.<Object>of(8 << (i / 2), i % 2 == 0 ? "before" : "patch", i, "5%"))
                .toList();
        assertThat(html(List.of("contexts", "revision", "credits", "stalled"), rows))
                .containsOnlyOnce("<figure data-chart=")
                .containsSubsequence(
                        "before", "[0.0,2.0,4.0,6.0]", "patch", "[1.0,3.0,5.0,7.0]", "<figcaption>credits");

        rows = IntStream.range(0, 4)
                .mapToObj(i -> List.<Object>of(i, 2 * i, 3 * i))
                .toList();
        List<String> headings = List.of("senders", "small", "large");
        assertThat(html(headings, rows))
                .containsOnlyOnce("<figure data-chart=")
                .containsSubsequence("small", "[0.0,2.0,4.0,6.0]", "large", "[0.0,3.0,6.0,9.0]");
        assertThat(html(headings, rows.subList(0, 3))).doesNotContain("<figure data-chart=");
    }

    private static String html(List<String> headings, List<List<Object>> rows) {
        Outcome.Table table = new Outcome.Table("title", headings, rows);
        Outcome.Comparison comparison =
                new Outcome.Comparison("before", new Outcome.Change("metric", 1, 2, 2), 1, 3, List.of());
        return OutcomePage.html(List.of(
                new Outcome("name", "claim", Verdict.PARTLY, "grid", List.of(comparison), List.of(table), List.of())));
    }
}
