package io.ibemu.harness.internal.cli;

import io.ibemu.harness.internal.results.format.PlainText;
import io.ibemu.harness.internal.studies.Progress;

/**
 * Shows how far a task is, and the time left: on a terminal in a line that is redrawn in place, and in a log in a plain line
 * each minute. A task that will be long says so in both. One that ends quickly shows nothing.
 */
final class ProgressBar implements Progress {
    static final String ERASE_LINE = "\r\033[K";

    private static final int WIDTH = 30;
    private static final long REDRAW_NS = 200_000_000;
    private static final double LONG_SECONDS = 20;
    private static final double LOG_EVERY_SECONDS = 60;

    /** Before this, the pace is that of code which is still being compiled. */
    private static final double WARM_SECONDS = 4;

    /** A run that may skip seems endless until it does. Most have done so by this time. */
    private static final double FIRST_SKIP_SECONDS = 5;

    private final Terminal terminal;
    private final String task;
    private final boolean maySkip;
    private final String remark;
    private final TimeLeft timeLeft = new TimeLeft();
    private final long startNs;
    private long lookedNs;
    private boolean announced;
    private double loggedSeconds;

    /** @param remark ends the line that says that the task will be long */
    ProgressBar(Terminal terminal, String task, boolean maySkip, String remark) {
        this.terminal = terminal;
        this.task = task;
        this.maySkip = maySkip;
        this.remark = remark;
        startNs = terminal.wallNs().getAsLong();
        lookedNs = startNs;
    }

    @Override
    public synchronized void update(double fraction) {
        long nowNs = terminal.wallNs().getAsLong();
        if (nowNs - lookedNs >= REDRAW_NS) {
            lookedNs = nowNs;
            show((double) (nowNs - startNs) / 1e9, Math.max(0, Math.min(1, fraction)));
        }
    }

    @Override
    public synchronized void close() {
        if (terminal.interactive() && lookedNs != startNs) {
            draw("");
        }
    }

    private void show(double seconds, double fraction) {
        double leftSeconds = timeLeft.estimate(seconds, fraction);
        boolean isKnown = seconds >= (maySkip ? FIRST_SKIP_SECONDS : WARM_SECONDS) && Double.isFinite(leftSeconds);
        if (!announced && (isKnown ? seconds + leftSeconds > LONG_SECONDS : seconds > LONG_SECONDS / 2)) {
            announced = true;
            String length = isKnown ? roughly(seconds + leftSeconds) : "a while, with no estimate yet";
            terminal.say(task + " will take " + length + remark);
        }
        int percent = (int) (fraction * 100);
        if (terminal.interactive()) {
            int filled = percent * WIDTH / 100;
            draw(PlainText.line(task) + " [" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + percent + "%  "
                    + times(seconds, isKnown, leftSeconds));
        } else if (seconds - loggedSeconds >= LOG_EVERY_SECONDS) {
            loggedSeconds = seconds;
            terminal.say(task + " is at " + percent + "% after " + times(seconds, isKnown, leftSeconds));
        }
    }

    private String times(double seconds, boolean isKnown, double leftSeconds) {
        return TimeLeft.format(seconds) + (isKnown ? ", " + roughly(leftSeconds) + " left" : "");
    }

    private String roughly(double seconds) {
        return (maySkip ? "up to " : "about ") + TimeLeft.format(seconds);
    }

    private void draw(String line) {
        terminal.err().print(ERASE_LINE + line);
        terminal.err().flush();
    }
}
