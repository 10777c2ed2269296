package io.ibemu.verbs.internal.policy;

import io.ibemu.core.plugin.PluginParameters;
import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.Moderator;
import java.util.List;

/** What the three DIM algorithms share: windows of so many events, and a place in a table that runs from least moderation to most. */
abstract class Dim implements Moderator {
    /** In the kernel's order. */
    enum State {
        START_MEASURE,
        MEASURE_IN_PROGRESS,
        APPLY_NEW_PROFILE
    }

    /** In the kernel's order. Right is towards more moderation. */
    enum Tuning {
        PARKING_ON_TOP,
        PARKING_TIRED,
        GOING_RIGHT,
        GOING_LEFT
    }

    /** How a window compares with the one before. */
    enum Verdict {
        BETTER,
        SAME,
        WORSE;

        /** Judges a figure of which more is better. Whole percentages are compared, so it takes a change of 11%. */
        static Verdict of(long before, long now) {
            if (before == 0 || 100 * Math.abs(now - before) / before <= SIGNIFICANT_PERCENT) {
                return SAME;
            }
            return now > before ? BETTER : WORSE;
        }

        Verdict orElse(Verdict tieBreak) {
            return this == SAME ? tieBreak : this;
        }

        Verdict reversed() {
            return this == SAME ? SAME : this == BETTER ? WORSE : BETTER;
        }
    }

    /** Totals at a moment. They wrap at the kernel's widths. */
    static final class Sample {
        long timeNs;
        char events;
        int completions;
        int bytes;

        void set(Sample other) {
            timeNs = other.timeNs;
            events = other.events;
            completions = other.completions;
            bytes = other.bytes;
        }

        void addEvent(long nowNs, int moreCompletions) {
            timeNs = nowNs;
            events++;
            completions += moreCompletions;
        }
    }

    private static final int LINUX_WINDOW_EVENTS = 64;

    /** Half the range of the event counter. */
    static final int MAX_WINDOW = 1 << 15;

    private static final int SIGNIFICANT_PERCENT = 10;

    private final List<Moderation> table;
    private final int windowEvents;
    final Sample opening = new Sample();
    State state = State.START_MEASURE;
    Tuning tuning;
    int index;

    Dim(List<Moderation> table, Tuning tuning, PluginParameters parameters) {
        this.table = table;
        this.tuning = tuning;
        windowEvents = parameters.integer("window", LINUX_WINDOW_EVENTS, 1, MAX_WINDOW);
    }

    /** A table's row, in the order in which tables are usually printed. */
    static Moderation row(int periodUs, int count) {
        return new Moderation(count, periodUs);
    }

    /** The first row is not programmed until the index comes back to it. */
    @Override
    public Moderation initial() {
        return Moderation.NONE;
    }

    @Override
    public final Moderation next() {
        state = State.START_MEASURE;
        return table.get(index);
    }

    @Override
    public void gauges(Gauges out) {
        out.put("row", index);
        out.put("heading", tuning == Tuning.GOING_RIGHT ? 1 : tuning == Tuning.GOING_LEFT ? -1 : 0);
    }

    /** Moves {@link #index}, or not, on a window's rates. */
    abstract void decide(long eventsPerMs, long completionsPerMs, long bytesPerMs);

    boolean closesWindow(Sample sample) {
        return (char) (sample.events - opening.events) >= windowEvents;
    }

    /** One call of the algorithm. Returns true if the index has changed. */
    final boolean measure(long nowNs, Sample sample) {
        if (state == State.APPLY_NEW_PROFILE) {
            return false;
        }
        if (state == State.MEASURE_IN_PROGRESS) {
            long lengthUs = (sample.timeNs - opening.timeNs) / 1000;
            if (!closesWindow(sample) || lengthUs == 0) {
                return false;
            }
            int before = index;
            decide(
                    perMs(windowEvents, lengthUs),
                    perMs(sample.completions - opening.completions, lengthUs),
                    perMs(sample.bytes - opening.bytes, lengthUs));
            if (index != before) {
                state = State.APPLY_NEW_PROFILE;
                return true;
            }
        }
        opening.set(sample);
        opening.timeNs = nowNs;
        state = State.MEASURE_IN_PROGRESS;
        return false;
    }

    /** Moves one row in the present direction, or returns false at the table's edge. */
    final boolean step() {
        int wanted = index + (tuning == Tuning.GOING_RIGHT ? 1 : -1);
        if (wanted < 0 || wanted == table.size()) {
            return false;
        }
        index = wanted;
        return true;
    }

    final void turn() {
        tuning = tuning == Tuning.GOING_RIGHT ? Tuning.GOING_LEFT : Tuning.GOING_RIGHT;
    }

    private static long perMs(int amount, long lengthUs) {
        return (Integer.toUnsignedLong(amount) * 1000 + lengthUs - 1) / lengthUs;
    }
}
