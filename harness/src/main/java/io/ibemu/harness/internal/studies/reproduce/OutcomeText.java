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
        StringBuilder text = new StringBuilder("== " + outcome.name() + " ==\nClaim:   " + outcome.claim()
                + "\nVerdict: " + verdict(outcome) + "\nGrid:    " + outcome.grid() + "\n\n" + gains(outcome));
        for (Outcome.Table table : outcome.tables()) {
            text.append('\n').append(table.title()).append('\n').append(aligned(table));
        }
        outcome.remarks().forEach(remark -> text.append('\n').append(remark).append('\n'));
        return text.toString();
    }

    static String verdict(Outcome outcome) {
        return outcome.verdict().label() + " (" + outcome.verdict().meaning() + ")";
    }

    static String range(Outcome.Comparison comparison) {
        return TextTable.figure(comparison.gainLow()) + " to " + TextTable.figure(comparison.gainHigh());
    }

    /** Against each baseline, what the patch gains and then what it may cost. */
    static TextTable gains(Outcome outcome) {
        TextTable table = new TextTable("figure", "baseline", "before", "after", "gain", "over the grid");
        for (Outcome.Comparison comparison : outcome.comparisons()) {
            add(table, "", comparison.headline(), comparison.baseline(), range(comparison));
            comparison.costs().forEach(cost -> add(table, "beside it: ", cost, comparison.baseline(), ""));
        }
        return table;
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

    private static void add(TextTable table, String lead, Outcome.Change change, String baseline, String range) {
        table.add(
                lead + change.metric(),
                baseline,
                TextTable.figure(change.before()),
                TextTable.figure(change.after()),
                TextTable.figure(change.gain()),
                range);
    }

    private static Map<String, Object> fields(Outcome outcome) {
        Map<String, Object> fields = Json.object("name", outcome.name(), "claim", outcome.claim());
        fields.putAll(Json.object("verdict", outcome.verdict().label(), "grid", outcome.grid()));
        fields.putAll(fields(outcome.main()));
        fields.put(
                "other_baselines",
                outcome.comparisons().stream().skip(1).map(OutcomeText::fields).toList());
        fields.putAll(Json.object("tables", outcome.tables(), "remarks", outcome.remarks()));
        return fields;
    }

    private static Map<String, Object> fields(Outcome.Comparison comparison) {
        Outcome.Change headline = comparison.headline();
        Map<String, Object> fields = Json.object("baseline", comparison.baseline(), "metric", headline.metric());
        fields.putAll(Json.object("before", headline.before(), "after", headline.after(), "gain", headline.gain()));
        fields.putAll(Json.object(
                "gain_low", comparison.gainLow(), "gain_high", comparison.gainHigh(), "costs", comparison.costs()));
        return fields;
    }
}
