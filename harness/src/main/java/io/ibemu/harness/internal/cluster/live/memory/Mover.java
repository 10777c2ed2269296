package io.ibemu.harness.internal.cluster.live.memory;

import io.ibemu.harness.internal.cluster.live.link.Line;
import org.jspecify.annotations.Nullable;
import io.ibemu.harness.internal.cluster.live.link.SharedPage;
/** Moves windows to and from a process's memory: through its file, or where that is forbidden, by its copier. */
final class Mover {
    private static final long COPIER_PATIENCE_NS = 1_000_000_000;
    static final int MIN = Integer.getInteger("min", 16384);
    static final long TAKE = Long.getLong("take", 100_000);

    private final SharedPage page;
    private final Line copier;
    private final @Nullable MemoryFile file;
    private boolean orphaned;

    Mover(SharedPage page, Line copier, @Nullable MemoryFile file) {
        this.page = page;
        this.copier = copier;
        this.file = file;
    }

    void start(Window window, boolean toProgram) {
        window.toProgram = toProgram;
        window.isOut = file == null || window.bytes >= MIN;
        if (window.isOut) {
            window.ask();
            if (page.file.memory.getLongVolatile(SharedPage.COPIER_SLEEPS) != 0) {
                page.file.memory.putLongVolatile(SharedPage.COPIER_SLEEPS, 0);
                copier.signal();
            }
        } else if (file != null) {
            window.failed = !file.copy(toProgram, window.address, window.contents());
        }
    }

    boolean finish(Window window) {
        if (window.isOut) {
            window.isOut = false;
            long startNs = System.nanoTime();
            while (window.isPending()) {
                long waitedNs = System.nanoTime() - startNs;
                if ((file != null && waitedNs > TAKE && window.cancel()) || waitedNs > COPIER_PATIENCE_NS) {
                    break;
                }
                Thread.yield();
            }
            window.failed = !window.isDone() && (file == null || !file.copy(window.toProgram, window.address, window.contents()));
        }
        return !window.failed;
    }

    boolean isOrphaned() {
        return orphaned || (file != null && file.isOrphaned());
    }

    void close() {
        copier.close();
        if (file != null) {
            file.close();
        }
    }
}
