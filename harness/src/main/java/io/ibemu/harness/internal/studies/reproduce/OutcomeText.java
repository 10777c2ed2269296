package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.harness.internal.results.format.Json;
import io.ibemu.harness.internal.results.format.TextTable;
import java.util.List;
import java.util.Map;

/** An experiment's outcome as text and as JSON. */
public final class OutcomeText {
    private static final int FORMAT = 1;

    private OutcomeText() {}

    public static String json(List<Outcome> outcomes) {
        return Json.write(Json.object(
                "format",
                FORMAT,
                "experiments",
                outcomes.stream().map(OutcomeText::fields).toList()));
    }

    public static String text(Outcome outcome) {
        StringBuilder text = new StringBuilder("== " + outcome.name() + " ==\nClaim:  " + outcome.claim() + "\nMetric: "
                + outcome.headline().metric());
        text.append("\nResult: ")
                .append(TextTable.figure(outcome.headline().before()))
                .append(" before, ")
                .append(TextTable.figure(outcome.headline().after()))
                .append(" after, a gain of ")
                .append(TextTable.figure(outcome.headline().gain()))
                .append("\n");
        for (Outcome.Table table : outcome.tables()) {
            text.append('\n').append(table.title()).append('\n').append(OutcomePage.aligned(table));
        }
        outcome.remarks().forEach(remark -> text.append('\n').append(remark).append('\n'));
        return text.toString();
    }

    private static Map<String, Object> fields(Outcome outcome) {
        Outcome.Headline headline = outcome.headline();
        Map<String, Object> fields =
                Json.object("name", outcome.name(), "claim", outcome.claim(), "metric", headline.metric());
        fields.putAll(Json.object("before", headline.before(), "after", headline.after(), "gain", headline.gain()));
        fields.putAll(Json.object("tables", outcome.tables(), "remarks", outcome.remarks()));
        return fields;
    }
}
