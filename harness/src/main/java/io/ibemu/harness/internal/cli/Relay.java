package io.ibemu.harness.internal.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** While open, a signal that ends the JVM first ends a program, which keeps its cluster until then. */
public final class Relay implements AutoCloseable {
    /** Ctrl-C has reached the program too, so it gets this long before it is told, and as long again before it is killed. */
    private static final long PATIENCE_S = 2;

    /** For the capture to be saved. */
    private static final long WRAP_UP_S = 30;

    private final Thread hook = new Thread(this::signalled, "relay");
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable Process program;

    public Relay() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    public void to(Process started) {
        program = started;
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException ending) {
            // The hook is running, and ends now.
        }
    }

    private void signalled() {
        Process running = program;
        try {
            if (running != null && !running.waitFor(PATIENCE_S, TimeUnit.SECONDS)) {
                running.destroy();
                if (!running.waitFor(PATIENCE_S, TimeUnit.SECONDS)) {
                    running.destroyForcibly();
                }
            }
            closed.await(running == null ? PATIENCE_S : WRAP_UP_S, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
