package io.ibemu.verbs.internal.transport;

import io.ibemu.verbs.kapi.provider.ExpectedReceives;

/** The segments of TID RDMA that one end of a QP is to receive, oldest first. Each is known by the PSN after its last. */
final class TidSegments {
    /** The length of all but a request's last, and also the least for a request. */
    static final int BYTES = 256 << 10;

    static final int PAGE_BYTES = 4096;

    private final ExpectedReceives chip;
    private final long[] endPsns;
    private final Runnable onReady;
    private long head;
    private long ready;
    private long tail;

    TidSegments(RcContext qp, int most, Runnable onReady) {
        this.onReady = onReady;
        endPsns = new long[most];
        chip = qp.transport.provider.expectedReceives(qp.number, this::becomeReady);
    }

    /** A segment is whole pages, and a packet may not cross from one TID entry to the next. */
    static boolean suit(int mtuBytes) {
        return mtuBytes == PAGE_BYTES || mtuBytes == 2 * PAGE_BYTES;
    }

    boolean isFull() {
        return tail - head == endPsns.length;
    }

    boolean hasReady() {
        return ready > head;
    }

    /** The chip can take packets up to this one, if it {@link #hasReady}. */
    long readyPsn() {
        return endPsn(ready - 1);
    }

    void expect(int bytes, long endPsn) {
        endPsns[(int) (tail++ % endPsns.length)] = endPsn;
        chip.expect(bytes);
    }

    /** All before a PSN has come. */
    void arrivedUpTo(long psn) {
        for (; hasReady() && endPsn(head) <= psn; head++) {
            chip.arrived();
        }
    }

    void clear() {
        head = tail;
        ready = tail;
        chip.clear();
    }

    private long endPsn(long position) {
        return endPsns[(int) (position % endPsns.length)];
    }

    private void becomeReady() {
        ready++;
        onReady.run();
    }
}
