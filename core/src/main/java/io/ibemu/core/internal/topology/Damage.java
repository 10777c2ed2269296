package io.ibemu.core.internal.topology;

import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.internal.text.LineCursor;
import java.util.ArrayList;
import java.util.List;

/** What is wrong with a topology file, held back until the file turns out to be usable. */
final class Damage {
    private static final int MOST_NOTES = 100;

    private final List<String> notes = new ArrayList<>();
    private int unlisted;
    private Origin firstUnlisted = Origin.NONE;

    void add(Origin origin, String note) {
        if (notes.size() < MOST_NOTES) {
            notes.add(origin.prefix(note));
        } else if (unlisted++ == 0) {
            firstUnlisted = origin;
        }
    }

    void skipped(Origin origin, String line) {
        add(origin, "left out a line that cannot be read: " + LineCursor.excerpt(line));
    }

    void reportTo(Notes target) {
        for (String note : notes) {
            target.add(note);
        }
        if (unlisted > 0) {
            target.add(
                    firstUnlisted,
                    unlisted + " more faults, from this one on, are not listed; run ibnetdiscover again");
        }
    }
}
