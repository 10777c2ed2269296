package io.ibemu.hfi1.internal.driver;

/** What a receive context has done for expected receives. */
public final class TidCounters {
    long receives;
    long registered;
    long evicted;

    /** A window or a segment is expected, for which so many entries were written, and so many taken from other buffers. */
    public void expected(int registeredEntries, int evictedEntries) {
        receives++;
        registered += registeredEntries;
        evicted += evictedEntries;
    }
}
