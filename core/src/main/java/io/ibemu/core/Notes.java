package io.ibemu.core;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects what was ignored, clamped or assumed, in order and each once, and up to 1,000 about one file. Not thread-safe. */
public final class Notes {
    private static final int MOST_PER_SOURCE = 1000;

    private record Note(@Nullable Origin origin, String text) {}

    private final Map<String, Note> notes = new LinkedHashMap<>();
    private final Map<String, Integer> countBySource = new HashMap<>();

    public void add(Origin origin, String note) {
        int count = countBySource.getOrDefault(origin.source(), 0);
        if (count > MOST_PER_SOURCE) {
            return;
        }
        String text = origin.prefix(note);
        if (!notes.containsKey(text)) {
            String listed = count < MOST_PER_SOURCE
                    ? note
                    : "after " + MOST_PER_SOURCE + " notes, those from this one on are not listed";
            notes.put(origin.prefix(listed), new Note(origin, listed));
            countBySource.put(origin.source(), count + 1);
        }
    }

    public void add(String note) {
        notes.putIfAbsent(note, new Note(null, note));
    }

    /** Adds the notes of another collection, as if they had been made here. */
    public void addAll(Notes other) {
        for (Note note : other.notes.values()) {
            if (note.origin() == null) {
                add(note.text());
            } else {
                add(note.origin(), note.text());
            }
        }
    }

    public List<String> list() {
        return List.copyOf(notes.keySet());
    }
}
