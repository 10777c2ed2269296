package io.ibemu.harness.internal.workloads.timing;

import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.collectives.Call;
import io.ibemu.harness.internal.workloads.collectives.Communicator;
import io.ibemu.harness.internal.workloads.collectives.Exchange;
import io.ibemu.harness.internal.workloads.collectives.Groups;
import org.jspecify.annotations.Nullable;

/** One line of a benchmark's output: what is timed, on which ranks and how often, and what is printed of it. */
public interface Sample {
    /** Such as "osu_bw at 64 bytes". */
    String title();

    Groups groups();

    Loop loop();

    /** The size of each message, or of the collective's block or vector. */
    int messageBytes();

    /** The messages of one run of one group, as the program sees them. */
    long messages();

    /** The collective that it times, if it times one. */
    @Nullable
    Call call();

    /** What it times, with its own size or with another. */
    Exchange exchange(Communicator group, int bytes);

    /** How many ranks of a group, from its first, have a clock that counts. */
    int clockedRanks();

    /** Whether a run is a round trip, of which half is reported. */
    boolean isRoundTrip();

    /** If pairs of ranks stream windows of messages, and no latency is reported: how many pairs a group has. Otherwise 0. */
    int streamingPairs();

    /** Whether each group gets a row. If not, all share one. */
    default boolean reportsEachGroup() {
        return false;
    }

    Row row(Timings timings, int group);
}
