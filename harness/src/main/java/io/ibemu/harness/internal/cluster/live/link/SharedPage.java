package io.ibemu.harness.internal.cluster.live.link;

import java.nio.file.Path;

/** A process's {@code struct shared}: a few flags, its two work rings, and the jobs of its copier. */
public final class SharedPage implements AutoCloseable {
    public static final int NONCE = 0;
    public static final int WINDOW_BYTES = 128 << 10;

    private static final int JVM_SLEEPS = SharedFile.LINE_BYTES;
    private static final int CALLS = 2 * SharedFile.LINE_BYTES;
    private static final int COPIER_SLEEPS = 3 * SharedFile.LINE_BYTES;
    private static final int SENDS = 4 * SharedFile.LINE_BYTES;
    private static final int RECEIVES = SENDS + WorkRing.BYTES;
    private static final int JOBS = RECEIVES + WorkRing.BYTES;
    private static final int JOB_BYTES = SharedFile.LINE_BYTES + WINDOW_BYTES;
    private static final int JOB_COUNT = 3;

    public final SharedFile file;
    public final WorkRing sends;
    public final WorkRing receives;

    private long callsSeen;

    public SharedPage(Path folder, int handle) {
        file = new SharedFile(folder, handle, jobOffset(JOB_COUNT));
        sends = new WorkRing(file.memory, SENDS);
        receives = new WorkRing(file.memory, RECEIVES);
    }

    public static int jobOffset(int job) {
        return JOBS + job * JOB_BYTES;
    }

    /** Whether the process has sent a call since this was last asked, which spares a look at its socket. */
    public boolean hasCalled() {
        long before = callsSeen;
        callsSeen = file.memory.getLongVolatile(CALLS);
        return callsSeen != before;
    }

    /** Has the next post wake the JVM. Returns false if there is one already. */
    public boolean announceSleep() {
        file.memory.putLongVolatile(JVM_SLEEPS, 1);
        return sends.isEmpty() && receives.isEmpty();
    }

    public void announceWaking() {
        file.memory.putLongRelease(JVM_SLEEPS, 0);
    }

    /** Follows a new job, and returns whether the copier must be woken for it. */
    public boolean takeCopiersSleep() {
        return file.memory.getLongVolatile(COPIER_SLEEPS) != 0 && file.memory.getAndSetLong(COPIER_SLEEPS, 0) != 0;
    }

    @Override
    public void close() {
        file.close();
    }
}
