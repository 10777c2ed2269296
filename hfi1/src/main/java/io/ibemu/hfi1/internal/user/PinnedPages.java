package io.ibemu.hfi1.internal.user;

import java.util.ArrayDeque;
import java.util.Objects;
import org.agrona.collections.Long2ObjectHashMap;

/**
 * Stretches of a process's memory that stay pinned after use, with the TID entries that point at them. Each is known by
 * its start. For room, those that have been idle the longest go first.
 */
final class PinnedPages {
    private static final class Stretch {
        long start;
        int pages;
        int entries;
        int users;
        /** Idle stretches form a ring, in the order of their last use. */
        Stretch older = this;

        Stretch newer = this;
    }

    private final long mostPages;
    private final int mostEntries;
    private final Long2ObjectHashMap<Stretch> stretches = new Long2ObjectHashMap<>();
    private final Stretch idle = new Stretch();
    private final ArrayDeque<Stretch> spares = new ArrayDeque<>(0);
    private long pages;
    private int entries;
    private long busyPages;
    private int busyEntries;

    // What the latest hold took.
    int addedPages;
    int addedEntries;
    int evictedEntries;

    PinnedPages(long mostPages, int mostEntries) {
        this.mostPages = mostPages;
        this.mostEntries = mostEntries;
    }

    /** Whether a stretch fits beside those in use. */
    boolean hasRoom(long start, int itsPages, int itsEntries) {
        Stretch known = stretches.get(start);
        boolean isBusy = known != null && known.users > 0;
        int knownPages = known == null ? 0 : known.pages;
        int knownEntries = known == null ? 0 : known.entries;
        return busyPages + Math.max(itsPages, knownPages) - (isBusy ? knownPages : 0) <= mostPages
                && busyEntries + Math.max(itsEntries, knownEntries) - (isBusy ? knownEntries : 0) <= mostEntries;
    }

    /** Starts a use of a stretch, and pins what is new of it. */
    void hold(long start, int itsPages, int itsEntries) {
        Stretch stretch = stretches.get(start);
        if (stretch == null) {
            stretch = spares.isEmpty() ? new Stretch() : spares.removeLast();
            stretch.start = start;
            stretches.put(start, stretch);
        }
        if (stretch.users++ == 0) {
            unlink(stretch);
            busyPages += stretch.pages;
            busyEntries += stretch.entries;
        }
        addedPages = Math.max(0, itsPages - stretch.pages);
        addedEntries = Math.max(0, itsEntries - stretch.entries);
        stretch.pages += addedPages;
        stretch.entries += addedEntries;
        pages += addedPages;
        entries += addedEntries;
        busyPages += addedPages;
        busyEntries += addedEntries;
        evictedEntries = 0;
        while ((pages > mostPages || entries > mostEntries) && idle.newer != idle) {
            evictedEntries += evictOldest();
        }
    }

    void release(long start) {
        Stretch stretch = Objects.requireNonNull(stretches.get(start));
        if (--stretch.users == 0) {
            busyPages -= stretch.pages;
            busyEntries -= stretch.entries;
            stretch.older = idle.older;
            stretch.newer = idle;
            idle.older.newer = stretch;
            idle.older = stretch;
        }
    }

    /** Returns the entries that this frees: none, if no stretch is idle. */
    int evictOldest() {
        Stretch oldest = idle.newer;
        if (oldest == idle) {
            return 0;
        }
        int freed = oldest.entries;
        unlink(oldest);
        stretches.remove(oldest.start);
        pages -= oldest.pages;
        entries -= freed;
        oldest.pages = 0;
        oldest.entries = 0;
        spares.add(oldest);
        return freed;
    }

    private static void unlink(Stretch stretch) {
        stretch.older.newer = stretch.newer;
        stretch.newer.older = stretch.older;
        stretch.older = stretch;
        stretch.newer = stretch;
    }
}
