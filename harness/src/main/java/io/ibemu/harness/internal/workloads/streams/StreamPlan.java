package io.ibemu.harness.internal.workloads.streams;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.mpi.layout.Job;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * One {@code [[workload.stream]]} table: each of some ranks sends to each of some others.
 *
 * @param window the messages that one sender keeps in flight to one receiver
 */
record StreamPlan(String name, List<Integer> senders, List<Integer> receivers, int sizeBytes, int window) {
    private static final int DEFAULT_BYTES = 32 << 10;
    private static final int MAX_WINDOW = 1024;

    static StreamPlan read(Section table, int position) {
        long size = table.bytes("size", DEFAULT_BYTES);
        if (size < 1 || size > Integer.MAX_VALUE) {
            throw table.require("size").mustBe("at least 1 byte and below 2GiB");
        }
        StreamPlan plan = new StreamPlan(
                table.string("name", Integer.toString(position)),
                ranks(table, "from", 0),
                ranks(table, "to", 1),
                (int) size,
                (int) table.integer("window", 1, 1, MAX_WINDOW));
        table.rejectUnknown();
        if (plan.senders.size() == 1 && plan.senders.equals(plan.receivers)) {
            throw new InputException(
                    table.origin(),
                    "rank " + plan.senders.get(0) + " would stream only to itself; name another in 'to'");
        }
        return plan;
    }

    /** The ranks that a job needs for it. */
    int ranks() {
        return 1 + Math.max(Collections.max(senders), Collections.max(receivers));
    }

    /** The ranks of a text such as {@code 1-3,8}, or of a list of those, in order. */
    private static List<Integer> ranks(Section table, String key, int fallback) {
        if (!table.has(key)) {
            return List.of(fallback);
        }
        BitSet ranks = new BitSet();
        for (Setting item : table.list(key)) {
            for (String range : item.text().split(",", -1)) {
                if (!range.matches(" *\\d+(-\\d+)? *")) {
                    throw item.mustBe("ranks such as 0 or \"1-3,8\" (the workload's 'on' names their hosts)");
                }
                String[] ends = range.split("-", -1);
                long first = item.withText(ends[0]).integer(0, Job.MAX_RANKS - 1);
                long last = item.withText(ends[ends.length - 1]).integer(first, Job.MAX_RANKS - 1);
                ranks.set((int) first, (int) last + 1);
            }
        }
        if (ranks.isEmpty()) {
            throw new InputException(table.origin(key), "the list is empty; name a rank");
        }
        return ranks.stream().boxed().toList();
    }
}
