package io.ibemu.harness.internal.results.findings;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The flows that leave by each port, under one set of forwarding tables. */
final class Crossings {
    /** One hop of one flow. */
    static final class Crossing {
        final Way way;
        final int hop;

        /** The next in its port's list. */
        private @Nullable Crossing older;

        /** A time by which it had ended, as had all that are older in the list of the ended. */
        private long endedByPs;

        private Crossing(Way way, int hop) {
            this.way = way;
            this.hop = hop;
        }

        /** By workload, then by flow, and then along the way. */
        boolean precedes(Crossing other) {
            return way == other.way
                    ? hop < other.hop
                    : way.span == other.way.span
                            ? way.number < other.way.number
                            : way.span.number < other.way.span.number;
        }
    }

    // By port, the newest of each list. Those that have ended are kept apart, so that later workloads do not meet them.
    private final @Nullable Crossing[] recent;
    private final @Nullable Crossing[] ended;

    private final List<Crossing> found = new ArrayList<>();

    Crossings(int ports) {
        recent = new Crossing[ports];
        ended = new Crossing[ports];
    }

    void add(Way way, int hop) {
        Crossing crossing = new Crossing(way, hop);
        crossing.older = recent[way.exits[hop]];
        recent[way.exits[hop]] = crossing;
    }

    /** Those at the port with an index, of a workload and of all that ran beside it, in no order. The list holds until the next call. */
    List<Crossing> at(int index, Span own, long nowPs) {
        found.clear();
        Crossing crossing = recent[index];
        recent[index] = null;
        while (crossing != null) {
            Crossing older = crossing.older;
            @Nullable Crossing[] lists = crossing.way.span.hasEnded() ? ended : recent;
            crossing.older = lists[index];
            crossing.endedByPs = nowPs;
            lists[index] = crossing;
            if (lists == recent) {
                found.add(crossing);
            }
            crossing = older;
        }
        for (crossing = ended[index];
                crossing != null && crossing.endedByPs >= own.startPs;
                crossing = crossing.older) {
            if (crossing.way.span.ranBeside(own)) {
                found.add(crossing);
            }
        }
        return found;
    }
}
