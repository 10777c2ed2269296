package io.ibemu.harness.internal.results.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunFinding;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class PageTest {
    @Property(tries = 20)
    void noTextAddsMarkup(
            @ForAll @Chars({'<', '>', '"', '\'', '&', '/', '{', '}', ' ', 'a'}) @StringLength(min = 1, max = 30)
                    String text) {
        assertThat(markup(everyPart("</script><img src=x>" + text))).isEqualTo(markup(everyPart("plain")));
    }

    @Test
    void aPageNeedsNothingFromElsewhere() {
        assertThat(everyPart("plain")).contains("default-src 'none'", "uPlot").doesNotContain(" src=", "<link", "url(");
    }

    private static String markup(String html) {
        return html.replaceAll("[^<>\"']", "");
    }

    private static String everyPart(String text) {
        double[] y = {1, Double.NaN};
        return new Page(text, text)
                .heading(text)
                .subheading(text)
                .paragraph(text)
                .list(List.of(text))
                .code(text)
                .figures(text, text)
                .table(List.of(text), List.of(List.of(text)))
                .chart(Chart.over(text, text, List.of(text, text), text).line(text, y, y, y))
                .finding(new RunFinding(
                        FindingKind.LINK,
                        text,
                        text,
                        RunFinding.Severity.WARNING,
                        1,
                        List.of(text),
                        List.of(new RunFinding.Member(text, 0.5, 1, 0), new RunFinding.Member(text, 0.5, 1, 0))))
                .map(Map.of("names", List.of(text)))
                .html();
    }
}
