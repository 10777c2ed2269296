package io.ibemu.harness.internal.cli;

import io.ibemu.harness.internal.results.format.PlainText;
import io.ibemu.harness.internal.studies.Progress;
import java.io.PrintWriter;

/** One line that is redrawn in place. A task that ends quickly never shows it. */
final class ProgressBar implements Progress {
    private static final int WIDTH = 30;
    private static final long REDRAW_NS = 200_000_000;
    static final String ERASE_LINE = "\r\033[K";

    private final PrintWriter err;
    private final String task;
    private final long startNs = System.nanoTime();
    private long drawnNs = startNs;

    ProgressBar(PrintWriter err, String task) {
        this.err = err;
        this.task = PlainText.line(task);
    }

    @Override
    public synchronized void update(double fraction) {
        long nowNs = System.nanoTime();
        if (nowNs - drawnNs < REDRAW_NS) {
            return;
        }
        drawnNs = nowNs;
        int percent = Math.max(0, Math.min(100, (int) (fraction * 100)));
        int filled = percent * WIDTH / 100;
        String bar = "#".repeat(filled) + "-".repeat(WIDTH - filled);
        err.print(ERASE_LINE + task + " [" + bar + "] " + percent + "%  " + (nowNs - startNs) / 1_000_000_000 + " s");
        err.flush();
    }

    @Override
    public synchronized void close() {
        if (drawnNs != startNs) {
            err.print(ERASE_LINE);
            err.flush();
        }
    }
}
