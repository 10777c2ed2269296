package io.ibemu.core.kapi.event;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The events that are due within one stretch of 16 ns. */
final class Tick {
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

    /** Returns the batch that took the entry. */
    Batch add(long timePs, long entry) {
        int kind = Entries.kind(entry);
        Batch batch = timed;
        if (kind < Entries.BATCH_KINDS) {
            batch = batches[kind];
            batchKinds |= 1 << kind;
        }
        batch.tickPs = EventLoop.tickOf(timePs);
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
        timed.tickPs = Batch.CLOSED;
        for (int kinds = batchKinds; kinds != 0; kinds &= kinds - 1) {
            batches[Integer.numberOfTrailingZeros(kinds)].tickPs = Batch.CLOSED;
        }
    }

    void clear() {
        timed.size = 0;
        batchKinds = 0;
        objectCount = 0;
    }
}
