package io.ibemu.harness.internal.workloads.fio;

import java.util.Arrays;

/** What a thread's I/Os have been since a window began, and so what those that are skipped would be. */
final class Blend {
    /** Some I/Os. */
    record Part(long ios, long bytes) {}

    /** @param checks the reads that verify a backlog of writes */
    record Parts(Part reads, Part writes, Part checks) {
        long ios() {
            return reads.ios + writes.ios + checks.ios;
        }

        long bytes() {
            return reads.bytes + writes.bytes + checks.bytes;
        }
    }

    private static final int READS = 0;
    private static final int WRITES = 1;
    private static final int CHECKS = 2;

    private final long[] ios = new long[3];
    private final long[] bytes = new long[3];

    void add(Io io, boolean isCheck) {
        int kind = io.write ? WRITES : isCheck ? CHECKS : READS;
        ios[kind]++;
        bytes[kind] += io.bytes;
    }

    void clear() {
        Arrays.fill(ios, 0);
        Arrays.fill(bytes, 0);
    }

    long ios() {
        return ios[READS] + ios[WRITES] + ios[CHECKS];
    }

    /** @param checksEach whether each write has its check, wherever in their cycle the window ended */
    Parts split(long allIos, boolean checksEach) {
        long reads = share(allIos, READS);
        long checks = checksEach ? (allIos - reads) / 2 : Math.min(allIos - reads, share(allIos, CHECKS));
        return new Parts(
                part(READS, reads), part(WRITES, checksEach ? checks : allIos - reads - checks), part(CHECKS, checks));
    }

    private long share(long allIos, int kind) {
        return Math.round((double) ios[kind] / (double) Math.max(1, ios()) * (double) allIos);
    }

    private Part part(int kind, long count) {
        return ios[kind] == 0
                ? new Part(0, 0)
                : new Part(count, Math.round((double) bytes[kind] / (double) ios[kind] * (double) count));
    }
}
