package io.ibemu.harness.internal.studies.reproduce;

import java.util.List;

/**
 * What an experiment found.
 *
 * @param claim what the patch says, in our words
 * @param grid the set-ups and constants that the ranges cover
 * @param comparisons the patch against each baseline, and first against the revision before it
 */
public record Outcome(
        String name,
        String claim,
        Verdict verdict,
        String grid,
        List<Comparison> comparisons,
        List<Table> tables,
        List<String> remarks) {
    /**
     * A figure without the patch and with it.
     *
     * @param metric what {@code before} and {@code after} measure, with its unit
     * @param gain a ratio, above 1 when the patch helps
     */
    public record Change(String metric, double before, double after, double gain) {}

    /** The example's own figure, the range of its gain over the grid, and the figures that may have paid for it. */
    public record Comparison(String baseline, Change headline, double gainLow, double gainHigh, List<Change> costs) {}

    /** A table whose cells are numbers or text. */
    public record Table(String title, List<String> headings, List<List<Object>> rows) {}

    /** Against the revision before the patch. */
    public Comparison main() {
        return comparisons.get(0);
    }
}
