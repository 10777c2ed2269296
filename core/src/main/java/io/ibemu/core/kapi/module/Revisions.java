package io.ibemu.core.kapi.module;

import io.ibemu.core.Revision;
import java.util.Map;

/** The revision of each mechanism; one that is not listed is current. */
public record Revisions(Map<Mechanism, Revision> chosen) {
    public static final Revisions CURRENT = new Revisions(Map.of());

    public Revisions {
        chosen = Map.copyOf(chosen);
    }

    public Revision of(Mechanism mechanism) {
        return chosen.getOrDefault(mechanism, Revision.CURRENT);
    }
}
