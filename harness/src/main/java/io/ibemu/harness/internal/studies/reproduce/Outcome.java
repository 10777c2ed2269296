package io.ibemu.harness.internal.studies.reproduce;

import java.util.List;

/**
 * What an experiment found.
 *
 * @param claim what the patch says, in our words
 * @param remarks what the figures show, and what they rest on
 */
public record Outcome(String name, String claim, Headline headline, List<Table> tables, List<String> remarks) {
    /**
     * The figure that the claim is about.
     *
     * @param metric what {@code before} and {@code after} measure, with its unit and set-up
     * @param gain a ratio, above 1 when the patch helps
     */
    public record Headline(String metric, double before, double after, double gain) {}

    /** A table whose cells are numbers or text. */
    public record Table(String title, List<String> headings, List<List<Object>> rows) {}
}
