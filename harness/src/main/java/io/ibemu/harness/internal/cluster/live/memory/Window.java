package io.ibemu.harness.internal.cluster.live.memory;

import io.ibemu.harness.internal.cluster.live.link.SharedFile;
import io.ibemu.harness.internal.cluster.live.link.SharedPage;
import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** A {@code struct copy_job}: a stretch of shared memory, and what the process's copier is to do with it. */
final class Window {
    /** In the order of {@code enum copy_state}. */
    private static final int IDLE = 0;

    private static final int ASKED = 1;
    private static final int TAKEN = 2;
    private static final int DONE = 3;

    private static final int TO_PROGRAM = 4;
    private static final int ADDRESS = 8;
    private static final int BYTES = 16;
    private static final int LAST_BYTES = 20;

    final UnsafeBuffer data;

    /** The range of the process's memory that it stands for. */
    long address;

    int bytes;

    /** So many at the end land after the others. */
    int lastBytes;

    /** Whether the copier has been asked, and its answer not yet taken. */
    boolean isOut;

    boolean toProgram;
    boolean isCopied;

    private final UnsafeBuffer shared;
    private final int job;
    private final ByteBuffer view;

    Window(SharedPage page, int number) {
        shared = page.file.memory;
        job = SharedPage.jobOffset(number);
        view = page.file.slice(job + SharedFile.LINE_BYTES, SharedPage.WINDOW_BYTES);
        data = new UnsafeBuffer(view);
    }

    long end() {
        return address + bytes;
    }

    ByteBuffer view(int from, int to) {
        return view.limit(to).position(from);
    }

    void ask() {
        shared.putInt(job + TO_PROGRAM, toProgram ? 1 : 0);
        shared.putLong(job + ADDRESS, address);
        shared.putInt(job + BYTES, bytes);
        shared.putInt(job + LAST_BYTES, lastBytes);
        shared.putIntVolatile(job, ASKED);
    }

    boolean isPending() {
        int state = shared.getIntVolatile(job);
        return state == ASKED || state == TAKEN;
    }

    boolean isDone() {
        return shared.getIntVolatile(job) == DONE;
    }

    /** Returns false if the copier has taken the job. */
    boolean cancel() {
        return shared.compareAndSetInt(job, ASKED, IDLE);
    }
}
