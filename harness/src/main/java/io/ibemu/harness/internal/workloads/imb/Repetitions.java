package io.ibemu.harness.internal.workloads.imb;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.input.command.ToolArguments;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.collectives.Collective;
import io.ibemu.harness.internal.workloads.timing.Loop;
import java.util.ArrayList;
import java.util.List;

/**
 * How IMB repeats a sample.
 *
 * @param most repetitions of a short message
 * @param volumeBytes a long one is repeated only until so much has been sent
 * @param limitPs the time that a sample should keep to
 * @param syncs whether a barrier parts the calls of a collective
 */
record Repetitions(
        Policy policy, int most, long volumeBytes, long limitPs, boolean warmsUp, boolean syncs, boolean shiftsRoot) {
    /** What bounds the repetitions, besides their most. */
    enum Policy {
        /** The volume and the time. */
        DYNAMIC,
        OFF,
        /** The bytes of all ranks; and they are a multiple of the ranks, so that each can be the root as often. */
        MULTIPLE_NP,
        /** The last for a collective that has a root, and the first for all else. */
        AUTO
    }

    private static final int USUAL_MOST = 1000;
    private static final int MAX_MOST = 100_000_000;
    private static final long USUAL_VOLUME_MIB = 40;
    private static final double USUAL_SECONDS = 10;
    private static final int WARM_UP_SHARE = 10;
    private static final int LEAST_WARM_UPS = 10;

    /** IMB's tenth is of the repetitions that its time allows, which are not known before the warm-up. */
    private static final int MOST_WARM_UPS = USUAL_MOST / WARM_UP_SHARE;

    static Repetitions read(ToolArguments arguments) {
        List<Setting> counts = new ArrayList<>(arguments
                .find("--iter")
                .map(iter -> ImbOptions.split(iter, ","))
                .orElse(List.of()));
        Policy policy = Policy.DYNAMIC;
        if (!counts.isEmpty() && counts.get(counts.size() - 1).text().matches("[a-z_]+")) {
            policy = counts.remove(counts.size() - 1).choice(Policy.class);
        }
        double seconds = arguments
                .find("--time")
                .map(time -> time.decimal(1e-6, Integer.MAX_VALUE))
                .orElse(USUAL_SECONDS);
        return new Repetitions(
                arguments
                        .find("--iter_policy")
                        .map(name -> name.choice(Policy.class))
                        .orElse(policy),
                counts.isEmpty() ? USUAL_MOST : (int) counts.get(0).integer(1, MAX_MOST),
                (counts.size() < 2 ? USUAL_VOLUME_MIB : counts.get(1).integer(0, Integer.MAX_VALUE)) << 20,
                Math.min(Loop.NO_LIMIT_PS, Math.round(seconds * Time.SECOND)),
                ImbOptions.flag(arguments, "--warm_up", true),
                ImbOptions.flag(arguments, "--sync", true),
                ImbOptions.flag(arguments, "--root_shift", false));
    }

    Loop loop(Benchmark benchmark, int ranks, int sizeBytes, int largestBytes) {
        Collective collective = benchmark.collective;
        boolean rooted = collective != null && collective.hasRoot();
        boolean dynamic = policy == Policy.DYNAMIC || (policy == Policy.AUTO && !rooted);
        boolean parted = syncs && collective != null && collective != Collective.BARRIER;
        int count = most;
        if (dynamic && sizeBytes > 0) {
            count = (int) Math.max(1, Math.min(count, volumeBytes / sizeBytes));
        } else if (!dynamic && policy != Policy.OFF) {
            double allBytes = (double) ranks * Math.max(sizeBytes, Float.BYTES);
            int share = (int) Math.round((double) most * largestBytes / (allBytes + largestBytes));
            count = Math.max(ranks, share / ranks * ranks);
        }
        return new Loop(
                warmUps(count, dynamic),
                count,
                0,
                parted ? Loop.Barriers.EACH_RUN : Loop.Barriers.NONE,
                0,
                rooted && shiftsRoot ? 1 : 0,
                dynamic ? limitPs : Loop.NO_LIMIT_PS);
    }

    /** IMB learns the time of a repetition from a trial, for which the warm-up stands here. */
    private int warmUps(int count, boolean needsTrial) {
        if (!warmsUp) {
            return needsTrial ? 1 : 0;
        }
        return Math.max(Math.min(count / WARM_UP_SHARE, MOST_WARM_UPS), Math.min(count, LEAST_WARM_UPS));
    }
}
