package io.ibemu.harness.internal.cli;

import io.ibemu.harness.internal.results.format.PlainText;
import io.ibemu.harness.internal.studies.Monitor;
import io.ibemu.harness.internal.studies.Progress;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a command writes.
 *
 * @param out results
 * @param err notes, progress and errors
 * @param interactive whether {@code err} is a terminal that someone is watching
 * @param wallNs the clock of progress messages
 */
public record Terminal(PrintWriter out, PrintWriter err, boolean interactive, LongSupplier wallNs) implements Monitor {
    public Terminal(PrintWriter out, PrintWriter err, boolean interactive) {
        this(out, err, interactive, System::nanoTime);
    }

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

    /** Gives the user a line to paste, with nothing before it. */
    public void show(String command) {
        err.println(PlainText.line(command));
        err.flush();
    }

    @Override
    public Progress progress(String task) {
        return new ProgressBar(this, task, false, "");
    }

    /**
     * Follows a single run.
     *
     * @param inFullCause why it is played in full; null if its steady stretches may be skipped
     */
    public Progress progress(String task, @Nullable String inFullCause) {
        return inFullCause == null
                ? new ProgressBar(this, task, true, "; what turns steady is skipped")
                : new ProgressBar(this, task, false, "; it is played in full because of " + inFullCause);
    }
}
