package io.ibemu.harness.internal.cli;

import java.io.PrintWriter;

/** While open, Ctrl-C says that nothing was saved, and cannot fall between the files of one result. */
public final class CtrlC implements AutoCloseable {
    private final Thread hook = new Thread(this::pressed, "ctrl-c");
    private final PrintWriter err;
    private boolean pressed;
    private boolean saved;

    public CtrlC(PrintWriter err) {
        this.err = err;
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Saves all, or nothing if the process is already ending. */
    public synchronized void save(Runnable action) {
        if (!pressed) {
            action.run();
            saved = true;
        }
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException ending) {
            // The hook is running, and has the last word.
        }
    }

    private synchronized void pressed() {
        pressed = true;
        if (!saved) {
            err.println("\nibemu: interrupted; nothing was saved, and earlier results are whole");
            err.flush();
        }
    }
}
