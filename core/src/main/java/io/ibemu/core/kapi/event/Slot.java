package io.ibemu.core.kapi.event;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The events that are due within one stretch of 16 ns, as {@link Entries} in order of arrival. */
final class Slot {
    long[] entries = new long[8];
    int size;
    Event[] objects = new Event[4];
    int objectCount;

    @Nullable
    Slot nextSpare;

    void add(long entry) {
        if (size == entries.length) {
            entries = Arrays.copyOf(entries, 2 * size);
        }
        entries[size++] = entry;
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
        size = 0;
        objectCount = 0;
    }
}
