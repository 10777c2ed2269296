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
            TextTable summary = new TextTable("experiment", "metric", "before", "after", "gain");
            outcomes.forEach(outcome -> summary.add(
                    outcome.name(),
                    outcome.headline().metric(),
                    TextTable.figure(outcome.headline().before()),
                    TextTable.figure(outcome.headline().after()),
                    TextTable.figure(outcome.headline().gain())));
            page.heading("Summary").table(summary);
        }
        for (Outcome outcome : outcomes) {
            page.heading(outcome.name())
                    .paragraph("Claim: " + outcome.claim())
                    .subheading(outcome.headline().metric())
                    .figures(
                            "before",
                            TextTable.figure(outcome.headline().before()),
                            "after",
                            TextTable.figure(outcome.headline().after()),
                            "gain",
                            TextTable.figure(outcome.headline().gain()));
            for (Outcome.Table table : outcome.tables()) {
                page.subheading(table.title());
                Curves.of(table).forEach(page::chart);
                page.table(aligned(table));
            }
            outcome.remarks().forEach(page::paragraph);
        }
        return page.html();
    }

    static TextTable aligned(Outcome.Table table) {
        TextTable aligned = new TextTable(table.headings());
        for (List<Object> row : table.rows()) {
            aligned.add(row.stream()
                    .map(cell ->
                            cell instanceof Number number ? TextTable.figure(number.doubleValue()) : cell.toString())
                    .toList());
        }
        return aligned;
    }
}
