package io.ibemu.core.kapi.event;

/**
 * A scheduled event as one long.
 *
 * <pre>
 * | picoseconds into its tick:14 | kind of handler:3 | subject:26 | detail:21 |
 * </pre>
 */
final class Entries {
    static final int OFFSET_BITS = 14;
    static final int SUBJECT_BITS = 26;
    static final int KINDS = 8;

    /** The first kinds are those of {@link BatchHandler}s. */
    static final int BATCH_KINDS = 3;

    /** The kind of an {@link Event}. Its subject is its place among the objects of its tick. */
    static final int OBJECT = BATCH_KINDS;

    private static final int SUBJECT_SHIFT = 21;
    private static final int KIND_SHIFT = SUBJECT_SHIFT + SUBJECT_BITS;
    private static final int OFFSET_SHIFT = Long.SIZE - OFFSET_BITS;

    private Entries() {}

    static long of(int kind, int subject, int detail) {
        return (long) kind << KIND_SHIFT | (long) subject << SUBJECT_SHIFT | detail;
    }

    static long dueAt(long timePs, long entry) {
        return timePs % Tick.LENGTH_PS << OFFSET_SHIFT | entry;
    }

    static int offsetPs(long entry) {
        return (int) (entry >>> OFFSET_SHIFT);
    }

    static int kind(long entry) {
        return (int) (entry >>> KIND_SHIFT) & (KINDS - 1);
    }

    static int subject(long entry) {
        return (int) (entry >>> SUBJECT_SHIFT) & ((1 << SUBJECT_BITS) - 1);
    }

    static int detail(long entry) {
        return (int) entry & ((1 << SUBJECT_SHIFT) - 1);
    }
}
