package io.ibemu.harness.internal.studies.fit;

import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.input.command.ShellWords;
import io.ibemu.harness.internal.results.format.Json;
import io.ibemu.harness.internal.results.format.PlainText;
import io.ibemu.harness.internal.results.format.TextTable;
import io.ibemu.verbs.kapi.profile.DeviceProfiles;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A fit as text, as JSON, and as the profile's file. */
public final class FitReport {
    private static final int FORMAT = 1;
    private static final String CAVEAT_KEY = "profile.caveat";

    private FitReport() {}

    /** Ends with how to use the profile, whose path is {@code device}. */
    public static String text(Fit fit, String device) {
        TextTable constants = new TextTable("constant", "from", "to", "shown by");
        fit.changes().forEach(change -> constants.add(change.key(), change.from(), change.to(), change.origin()));
        TextTable tests = new TextTable("test", "sizes", "error before", "after", "worst", "at");
        for (List<Fit.Compared> test : fit.tests()) {
            Fit.Compared worst = Collections.max(test, Comparator.comparingDouble(Fit.Compared::errorAfter));
            tests.add(
                    worst.point().shape().command(),
                    String.valueOf(test.size()),
                    Fit.percent(Fit.errorBefore(test)),
                    Fit.percent(Fit.errorAfter(test)),
                    Fit.percent(worst.errorAfter()),
                    Quantities.formatBytes(worst.point().sizeBytes()));
        }
        return (fit.changes().isEmpty() ? "The measurements call for no change of a constant.\n" : constants) + "\n"
                + tests + "\n" + errors(fit) + "\nUse it with: ibemu run --set "
                + PlainText.line(ShellWords.join(List.of("hosts.device=" + device))) + "\n";
    }

    public static String json(Fit fit, List<String> notes) {
        return Json.write(Json.object(
                "format", FORMAT,
                "link", fit.base().link().toString(),
                "error_before", fit.errorBefore(),
                "error_after", fit.errorAfter(),
                "error_on", fit.leavesOut() ? "left-out" : "fitted",
                "constants", fit.changes(),
                "tests", fit.tests().stream().map(FitReport::json).toList(),
                "notes", notes));
    }

    /** What came from the user's files stands only in comments, on one line each. */
    public static String profile(Fit fit) {
        StringBuilder text = new StringBuilder();
        Consumer<String> comment =
                line -> text.append("# ").append(PlainText.line(line)).append('\n');
        comment.accept("Made by 'ibemu fit' from " + fit.base().device()
                + ", for two hosts on one switch, and from these outputs:");
        for (List<Fit.Compared> test : fit.tests()) {
            Point first = test.get(0).point();
            comment.accept("  " + first.shape().command() + ", in "
                    + first.measured().origin().source());
        }
        comment.accept(errors(fit));
        comment.accept(
                "The outputs do not determine the other constants, or agree with them. Those keep their values and their sources.");

        Map<String, String> lines = new LinkedHashMap<>();
        lines.put(DeviceProfiles.FORMAT_KEY, DeviceProfiles.FORMAT);
        fit.base()
                .lines()
                .forEach((key, kept) -> lines.put(
                        key,
                        kept.value()
                                + (key.equals(DeviceProfiles.EXTENDS)
                                        ? ""
                                        : "  # "
                                                + PlainText.line(
                                                        kept.source().isEmpty()
                                                                ? "as in " + kept.origin()
                                                                : kept.source()))));
        String programs = fit.tests().stream()
                .map(test -> test.get(0).point().shape().benchmark().program())
                .distinct()
                .collect(Collectors.joining(", "));
        lines.put(
                CAVEAT_KEY,
                "it is fitted to " + programs + " at " + fit.base().link() + ", with a median error of "
                        + Fit.percent(fit.errorAfter()) + "; its other costs are not");
        lines.put(
                Base.LINK_KEY,
                fit.base().link()
                        + (fit.base().isLinkStated()
                                ? "  # as stated for the fit"
                                : "  # assumed, since the fit had no --link"));
        fit.changes()
                .forEach(change -> lines.put(
                        change.key(), change.to() + "  # fitted to " + change.origin() + "; it was " + change.from()));
        lines.forEach((key, rest) -> text.append(key).append(" = ").append(rest).append('\n'));
        return text.toString();
    }

    private static String errors(Fit fit) {
        return "Median error "
                + (fit.leavesOut()
                        ? "on the " + fit.judged().size() + " of "
                                + fit.figures().size() + " figures that were left out of the fit"
                        : "on the fitted figures, which are too few to leave any out")
                + ": " + Fit.percent(fit.errorBefore()) + " before, " + Fit.percent(fit.errorAfter()) + " after.";
    }

    private static Map<String, Object> json(List<Fit.Compared> test) {
        Point first = test.get(0).point();
        return Json.object(
                "command", first.shape().command(),
                "unit", first.isLatency() ? "us" : "Gb/s",
                "rows",
                        test.stream()
                                .map(figure -> Json.object(
                                        "size_bytes", figure.point().sizeBytes(),
                                        "measured", figure.point().measured().value(),
                                        "before", figure.before(),
                                        "after", figure.after(),
                                        "left_out", figure.point().leftOut()))
                                .toList());
    }
}
