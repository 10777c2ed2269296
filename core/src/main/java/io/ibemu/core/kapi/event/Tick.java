package io.ibemu.core.kapi.event;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The events that are due within one stretch of 16 ns. */
final class Tick {
    /** By the kind of their {@link BatchHandler}. */
    final Batch[] batches = new Batch[Entries.BATCH_KINDS];

    /** All others, which fire one by one in order of time. */
    final Batch timed = new Batch();

    Event[] objects = new Event[4];
    int objectCount;

    @Nullable
    Tick nextSpare;

    Tick() {
        Arrays.setAll(batches, kind -> new Batch());
    }

    void add(long timePs, long entry) {
        int kind = Entries.kind(entry);
        (kind < Entries.BATCH_KINDS ? batches[kind] : timed).add(Entries.dueAt(timePs, entry));
    }

    /** Keeps an object, and returns the entry that stands for it. */
    long entryFor(Event event) {
        if (objectCount == objects.length) {
            objects = Arrays.copyOf(objects, 2 * objectCount);
        }
        objects[objectCount] = event;
        return Entries.of(Entries.OBJECT, objectCount++, 0);
    }

    void clear() {
        timed.size = 0;
        objectCount = 0;
    }
}
