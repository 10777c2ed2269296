package io.ibemu.core;

import java.lang.ref.SoftReference;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what takes long to work out, such as a fabric's routes, for other runs that need the same. Past its limit it
 * drops what has been unused the longest, and it drops all before the heap would run out. Any thread may use it.
 */
public final class Memo {
    /** Keeps nothing. */
    public static final Memo NONE = new Memo(0);

    /** However small a value is, it counts as this part of the limit. */
    private static final int MOST_VALUES = 4096;

    /** Holds all that decides a value, and is equal to another key only if their values are the same. */
    public interface Key<V> {
        /** About how much memory a value and this key take. */
        long bytes(V value);
    }

    /** Its monitor is held while the value is worked out, and the memo's guards its size. */
    private static final class Slot {
        @Nullable
        Object value;

        long bytes;
    }

    private final long limitBytes;

    /** In order of last use. */
    private SoftReference<Map<Key<?>, Slot>> slots = new SoftReference<>(null);

    /** @param limitBytes what it may hold besides the newest value */
    public Memo(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    public boolean keepsAnything() {
        return limitBytes > 0;
    }

    /** The value of a key, which nobody may change. Of threads that ask at once, one does the work. A failure is not kept. */
    @SuppressWarnings("unchecked") // Equal keys are of one class.
    public <V> V get(Key<V> key, Supplier<V> work) {
        if (!keepsAnything()) {
            return work.get();
        }
        Slot slot = slotOf(key);
        synchronized (slot) {
            if (slot.value != null) {
                return (V) slot.value;
            }
            try {
                V value = work.get();
                slot.value = value;
                keep(key, slot, key.bytes(value));
                return value;
            } finally {
                if (slot.value == null) {
                    drop(key, slot);
                }
            }
        }
    }

    private synchronized Slot slotOf(Key<?> key) {
        return slots().computeIfAbsent(key, unused -> new Slot());
    }

    private synchronized void drop(Key<?> key, Slot slot) {
        slots().remove(key, slot);
    }

    private synchronized void keep(Key<?> key, Slot newest, long bytes) {
        Map<Key<?>, Slot> all = slots();
        all.remove(key);
        long heldBytes = all.values().stream().mapToLong(slot -> slot.bytes).sum();
        for (Iterator<Slot> oldest = all.values().iterator(); heldBytes > limitBytes; ) {
            long freed = oldest.next().bytes;
            if (freed > 0) { // Any other is still being worked out.
                oldest.remove();
                heldBytes -= freed;
            }
        }
        newest.bytes = Math.max(bytes, limitBytes / MOST_VALUES + 1);
        all.put(key, newest);
    }

    private Map<Key<?>, Slot> slots() {
        Map<Key<?>, Slot> all = slots.get();
        if (all == null) {
            all = new LinkedHashMap<>(16, 0.75f, true);
            slots = new SoftReference<>(all);
        }
        return all;
    }
}
