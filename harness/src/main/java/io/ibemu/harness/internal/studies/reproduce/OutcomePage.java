package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.harness.internal.results.format.TextTable;
import io.ibemu.harness.internal.results.report.Page;
import java.util.List;

/** The report of {@code ibemu reproduce}. */
public final class OutcomePage {
    private OutcomePage() {}

    public static String html(List<Outcome> outcomes) {
        Page page = new Page(
                "ibemu reproduce",
                "Each mechanism, before and after its patch. A gain above 1 means that the patch helps.");
        if (outcomes.size() > 1) {
            TextTable summary = new TextTable("experiment", "verdict", "gain", "over the grid", "in");
            outcomes.forEach(outcome -> summary.add(
                    outcome.name(),
                    outcome.verdict().label(),
                    TextTable.figure(outcome.main().headline().gain()),
                    OutcomeText.range(outcome.main()),
                    outcome.main().headline().metric()));
            page.heading("Summary").table(summary);
        }
        for (Outcome outcome : outcomes) {
            page.heading(outcome.name())
                    .paragraph("Claim: " + outcome.claim())
                    .paragraph("Verdict: " + OutcomeText.verdict(outcome))
                    .table(OutcomeText.gains(outcome))
                    .paragraph("Grid: " + outcome.grid());
            for (Outcome.Table table : outcome.tables()) {
                page.subheading(table.title());
                Curves.of(table).forEach(page::chart);
                page.table(OutcomeText.aligned(table));
            }
            outcome.remarks().forEach(page::paragraph);
        }
        return page.html();
    }
}
