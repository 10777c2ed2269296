package io.ibemu.harness.internal.results.report;

import com.github.mustachejava.DefaultMustacheFactory;
import com.google.gson.Gson;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.Share;
import io.ibemu.harness.internal.results.format.PlainText;
import io.ibemu.harness.internal.results.format.ResultText;
import io.ibemu.harness.internal.results.format.TextTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One HTML file that needs no network. Every string given to it stays text. Parts appear in the order they are added. */
public final class Page {
    /** The page's name in the folder of {@code --out}. */
    public static final String FILE = "report.html";

    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

    /** A longer table of links starts folded. */
    private static final int OPEN_SHARES = 16;

    private final String title;
    private final String subtitle;
    private final List<Map<String, Object>> parts = new ArrayList<>();
    private final List<Map<String, Object>> headings = new ArrayList<>();

    /** The charts at the end of the page, which stand side by side. */
    private List<Object> charts = new ArrayList<>();

    public Page(String title, String subtitle) {
        this.title = PlainText.line(title);
        this.subtitle = PlainText.line(subtitle);
    }

    /** Begins a section, which the page's top links to. */
    public Page heading(String text) {
        headings.add(Map.of("id", "section-" + (headings.size() + 1), "text", PlainText.line(text)));
        return add("heading", headings.get(headings.size() - 1));
    }

    public Page subheading(String text) {
        return add("subheading", text(PlainText.line(text)));
    }

    public Page paragraph(String text) {
        return add("paragraph", text(PlainText.lines(text)));
    }

    public Page list(List<String> items) {
        return add("list", Map.of("items", items.stream().map(PlainText::line).toList()));
    }

    /** Text in a fixed-width font, such as a log or the lines of a configuration file. */
    public Page code(String text) {
        return add("code", text(PlainText.lines(text)));
    }

    /** A row of headline figures, from labels and values in turn. */
    public Page figures(String... labelsAndValues) {
        List<Object> figures = new ArrayList<>();
        for (int i = 0; i < labelsAndValues.length; i += 2) {
            figures.add(Map.of(
                    "label", PlainText.line(labelsAndValues[i]), "value", PlainText.line(labelsAndValues[i + 1])));
        }
        return add("figures", Map.of("items", figures));
    }

    public Page table(List<String> headings, List<List<String>> rows) {
        TextTable table = new TextTable(headings);
        rows.forEach(table::add);
        return table(table);
    }

    /** The columns are chosen and aligned as they are in a terminal. */
    public Page table(TextTable table) {
        List<TextTable.Column> columns = table.columns();
        List<Object> rows = new ArrayList<>();
        for (int i = 0; i < table.rowCount(); i++) {
            int row = i;
            rows.add(Map.of(
                    "cells",
                    columns.stream()
                            .map(column -> cell(column, column.cells().get(row)))
                            .toList()));
        }
        return add("table", Map.of("head", columns.stream().map(Page::head).toList(), "rows", rows));
    }

    /** Charts added one after another stand side by side. */
    public Page chart(Chart chart) {
        if (parts.isEmpty() || !parts.get(parts.size() - 1).containsKey("charts")) {
            charts = new ArrayList<>();
            add("charts", Map.of("items", charts));
        }
        charts.add(Map.of("title", PlainText.line(chart.title()), "json", new Gson().toJson(chart.data())));
        return this;
    }

    public Page finding(RunFinding finding) {
        Object limits = finding.workloads().isEmpty() ? false : text(PlainText.line(ResultText.limited(finding)));
        card(finding.severity(), finding.kind().toString(), finding.where(), limits, finding.message());
        return finding.members().size() < 2 ? this : shares(finding.members());
    }

    /** A workload's error, shown as a warning is. */
    public Page failure(String workload, String error) {
        return card(RunFinding.Severity.WARNING, "failed", workload, false, error);
    }

    /** Each bar is drawn against the largest share. */
    private Page shares(List<RunFinding.Member> links) {
        double most = links.stream().mapToDouble(RunFinding.Member::share).max().orElse(1);
        List<Map<String, Object>> rows = links.stream()
                .map(link -> Map.<String, Object>of(
                        "where", PlainText.line(link.where()),
                        "value", link.share(),
                        "share", link.percent(),
                        "sending", Share.percent(link.sending()),
                        "waiting", Share.percent(link.waiting())))
                .toList();
        return add(
                "shares",
                Map.of("count", links.size(), "open", links.size() <= OPEN_SHARES, "most", most, "rows", rows));
    }

    private Page card(RunFinding.Severity severity, String kind, String where, Object limits, String text) {
        return add(
                "finding",
                Map.of(
                        "severity",
                        severity.toString(),
                        "kind",
                        kind,
                        "where",
                        PlainText.line(where),
                        "limits",
                        limits,
                        "text",
                        PlainText.lines(text)));
    }

    public String html() {
        Map<String, Object> page = Map.of(
                "title", title,
                "subtitle", subtitle,
                "headings", headings,
                "parts", parts,
                "style", resource(UPLOT + "dist/uPlot.min.css") + resource("page.css"),
                "script",
                        "/* uPlot\n" + resource(UPLOT + "LICENSE") + "*/\n" + resource(UPLOT + "dist/uPlot.iife.min.js")
                                + resource("charts.js") + resource("map.js"));
        StringWriter html = new StringWriter();
        new DefaultMustacheFactory()
                .compile(new StringReader(resource("page.mustache")), "page")
                .execute(html, page);
        return html.toString();
    }

    /** {@code data} is what {@code map.js} reads. */
    Page map(Object data) {
        return add("map", Map.of("json", new Gson().toJson(data)));
    }

    private Page add(String kind, Map<String, Object> fields) {
        parts.add(Map.of(kind, fields));
        return this;
    }

    private static Map<String, Object> text(String text) {
        return Map.of("text", text);
    }

    /** A heading may wrap after an underscore, so that a wide table fits the page. */
    private static Map<String, Object> head(TextTable.Column column) {
        return Map.of("pieces", List.of(column.heading().split("(?<=_)", -1)), "numeric", column.numeric());
    }

    private static Map<String, Object> cell(TextTable.Column column, String text) {
        return Map.of("text", text, "numeric", column.numeric());
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
