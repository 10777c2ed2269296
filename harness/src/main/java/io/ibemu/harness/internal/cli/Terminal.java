package io.ibemu.harness.internal.cli;

import io.ibemu.harness.internal.results.format.PlainText;
import io.ibemu.harness.internal.studies.Monitor;
import io.ibemu.harness.internal.studies.Progress;
import java.io.PrintWriter;
import java.util.List;

/**
 * Where a command writes.
 *
 * @param out results
 * @param err notes, progress and errors
 * @param interactive whether {@code err} is a terminal that someone is watching
 */
public record Terminal(PrintWriter out, PrintWriter err, boolean interactive) implements Monitor {
    /** Says what was ignored, clamped or assumed. */
    public void notes(List<String> notes) {
        for (String note : notes) {
            err.println("note: " + PlainText.line(note));
        }
        err.flush();
    }

    /** Tells the user, at once, how things stand. On a terminal, the line takes the place of any progress bar. */
    @Override
    public void say(String message) {
        err.println((interactive ? ProgressBar.ERASE_LINE : "") + "ibemu: " + PlainText.line(message));
        err.flush();
    }

    /** A bar on a terminal, and nothing elsewhere. */
    @Override
    public Progress progress(String task) {
        return interactive ? new ProgressBar(err, task) : fraction -> {};
    }
}
