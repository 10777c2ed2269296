package io.ibemu.core.kapi.event;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The events that are due within one stretch of time. */
final class Tick {
    /** 64 make a microsecond, so that a job meets the same ties whichever microsecond it starts in. */
    static final long LENGTH_PS = Time.MICROSECOND / 64;

    /** Those that fire one by one, in order of time. */
    final Batch timed = new Batch();

    /** The others, by the kind of their {@link BatchHandler}. */
    final Batch[] batches = new Batch[Entries.BATCH_KINDS];

    /** A bit for each of those kinds that has events. */
    int batchKinds;

    Event[] objects = new Event[4];
    int objectCount;

    @Nullable
    Tick nextSpare;

    Tick() {
        Arrays.setAll(batches, kind -> new Batch());
    }

    /** Which tick a time lies in, counted from time 0. */
    static long numberOf(long timePs) {
        return timePs / LENGTH_PS;
    }

    /** Returns the batch that took the entry. */
    Batch add(long timePs, long entry) {
        int kind = Entries.kind(entry);
        Batch batch = timed;
        if (kind < Entries.BATCH_KINDS) {
            batch = batches[kind];
            batchKinds |= 1 << kind;
        }
        batch.tick = numberOf(timePs);
        batch.add(Entries.dueAt(timePs, entry));
        return batch;
    }

    /** Keeps an object, and returns the entry that stands for it. */
    long entryFor(Event event) {
        if (objectCount == objects.length) {
            objects = Arrays.copyOf(objects, 2 * objectCount);
        }
        objects[objectCount] = event;
        return Entries.of(Entries.OBJECT, objectCount++, 0);
    }

    /** The tick begins. What is scheduled for it from now on is a latecomer. */
    void close() {
        timed.tick = Batch.CLOSED;
        for (int kinds = batchKinds; kinds != 0; kinds &= kinds - 1) {
            batches[Integer.numberOfTrailingZeros(kinds)].tick = Batch.CLOSED;
        }
    }

    void clear() {
        timed.size = 0;
        batchKinds = 0;
        objectCount = 0;
    }
}
