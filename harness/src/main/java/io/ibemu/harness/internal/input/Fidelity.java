package io.ibemu.harness.internal.input;

import java.util.Locale;

/** How much of a run is played packet by packet. */
public enum Fidelity {
    /** As {@link #FAST} in a long run, and as {@link #PACKET} in a short one. */
    AUTO,
    /** All of it. */
    PACKET,
    /** All but its steady stretches. */
    FAST;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
