package io.ibemu.harness.internal.cluster.live.memory;

import io.ibemu.harness.internal.cluster.live.link.Line;
import io.ibemu.harness.internal.cluster.live.link.SharedPage;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Moves windows to and from a process's memory. Its file is quicker for small copies, and works while it is stopped. Its
 * copier is quicker for large ones, works beside the cluster's thread, and does all where the file is forbidden.
 */
final class Mover {
    /** From here on the copier makes up for the time that it takes to answer. */
    private static final int LARGE_BYTES = 16 << 10;

    /** A job that has not been taken by then is done through the file. */
    private static final long TAKING_NS = 100_000;

    private static final long PATIENCE_NS = 5_000_000_000L;

    private final SharedPage page;
    private final Line copier;
    private final @Nullable MemoryFile file;
    private boolean hungUp;
    private boolean stalled;

    Mover(SharedPage page, Line copier, @Nullable MemoryFile file) {
        this.page = page;
        this.copier = copier;
        this.file = file;
    }

    /** Copies of one process must not overlap in time, unless both only read. */
    void start(Window window, boolean toProgram) {
        window.toProgram = toProgram;
        window.isOut = !isOrphaned() && (file == null || window.bytes >= LARGE_BYTES);
        if (!window.isOut) {
            copyThroughFile(window);
            return;
        }
        window.ask();
        if (page.takeCopiersSleep()) {
            copier.signal();
        }
    }

    /** Waits for a copy, and returns whether it was made. */
    boolean finish(Window window) {
        if (window.isOut) {
            window.isOut = false;
            await(window);
            window.isCopied = window.isDone();
            if (!window.isCopied) {
                copyThroughFile(window);
            }
        }
        return window.isCopied;
    }

    /** Whether nothing more can be copied. */
    boolean isOrphaned() {
        return hungUp || stalled || (file != null && file.isOrphaned());
    }

    /** Whether its copier has left a job undone that nothing else could do. */
    boolean isStalled() {
        return stalled;
    }

    void close() {
        copier.close();
        if (file != null) {
            file.close();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // the copier may be waiting for this core
    private void await(Window window) {
        for (long startNs = System.nanoTime(), waitedNs = 0; window.isPending() && !isOrphaned(); ) {
            if (waitedNs < TAKING_NS) {
                Thread.yield();
            } else if (file == null || !window.cancel()) {
                hungUp = !copier.receive();
                stalled = waitedNs > PATIENCE_NS;
                LockSupport.parkNanos(1);
            }
            waitedNs = System.nanoTime() - startNs;
        }
    }

    private void copyThroughFile(Window window) {
        int bodyBytes = window.bytes - window.lastBytes;
        window.isCopied = file != null
                && !isOrphaned()
                && file.copy(window.toProgram, window.address, window.view(0, bodyBytes))
                && file.copy(window.toProgram, window.address + bodyBytes, window.view(bodyBytes, window.bytes));
    }
}
