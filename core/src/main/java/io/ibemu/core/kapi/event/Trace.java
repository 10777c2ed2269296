package io.ibemu.core.kapi.event;

import org.jspecify.annotations.Nullable;

/** The observable events of one loop. It folds them into the run's digest, counts drops, and feeds the journal. */
public final class Trace {
    /** What happened. Each constant says what {@code subject}, {@code detail} and {@code value} hold. */
    public enum Kind {
        /** QP number; opcode; bytes. */
        POST_SEND,
        /** QP number, or 0 for a shared queue; 0; bytes. */
        POST_RECEIVE,
        /** QP number; status in the low byte and opcode above it; work request id. */
        COMPLETION,
        /** Destination QP; source LID; PSN. */
        DELIVERY,
        /** Destination QP; {@link DropCause} ordinal; DLID. */
        DROP,
        /** CQ number; count; period in microseconds. */
        MODERATION,
        /** Port number, engine or CPU; {@link FaultKind} ordinal; the fault's size. */
        FAULT
    }

    /** Sees every event, on the loop's thread. {@code node} is an index into the topology's nodes. */
    @FunctionalInterface
    public interface Listener {
        void accept(long timePs, Kind kind, int node, int subject, int detail, long value);
    }

    private static final long ODD_MULTIPLIER = 0x9e3779b97f4a7c15L;

    private final EventLoop loop;
    private final long[] drops = new long[DropCause.values().length];
    private long digest;
    private boolean recording = true;
    private @Nullable Listener listener;

    Trace(EventLoop loop) {
        this.loop = loop;
    }

    public void record(Kind kind, int node, int subject, int detail, long value) {
        if (!recording) {
            return;
        }
        long timePs = loop.nowPs();
        fold(timePs + ((long) kind.ordinal() << 60));
        fold((long) node << 40 ^ (long) subject << 16 ^ detail);
        fold(value);
        if (listener != null) {
            listener.accept(timePs, kind, node, subject, detail, value);
        }
    }

    public void drop(DropCause cause, int node, int qpNumber, int dlid) {
        drops[cause.ordinal()]++;
        record(Kind.DROP, node, qpNumber, cause.ordinal(), dlid);
    }

    public long drops(DropCause cause) {
        return drops[cause.ordinal()];
    }

    public long digest() {
        return digest;
    }

    public void listen(Listener listener) {
        this.listener = listener;
        recording = true;
    }

    /** Keeps only the drop counts. A live run cannot be repeated, so its digest is not worth the time. */
    public void mute() {
        recording = false;
    }

    private void fold(long word) {
        digest = Long.rotateLeft((digest ^ word) * ODD_MULTIPLIER, 29);
    }
}
