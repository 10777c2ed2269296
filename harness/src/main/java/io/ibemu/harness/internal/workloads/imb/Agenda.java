package io.ibemu.harness.internal.workloads.imb;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.collectives.Algorithms;
import io.ibemu.harness.internal.workloads.collectives.Groups;
import io.ibemu.harness.internal.workloads.collectives.Transfers;
import io.ibemu.harness.internal.workloads.timing.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The samples of a command line on a job of a known size: each benchmark, on each size of group, with each length.
 *
 * @param algorithms of the benchmarks that are collectives
 */
record Agenda(ImbOptions options, Map<Benchmark, Algorithms> algorithms, int ranks, Notes notes) {
    private static final int MAX_REPORTED_GROUPS = 1024;

    List<Sample> samples() {
        List<Sample> samples = new ArrayList<>();
        int columns = options.grouping().map().map(this::columns).orElse(1);
        for (Benchmark benchmark : options.benchmarks()) {
            for (int size : groupSizes(benchmark)) {
                int count = options.grouping().multi() == ImbOptions.Multi.ONE_GROUP ? 1 : ranks / size;
                addLengths(benchmark, new Groups(ranks, size, count, columns), samples);
            }
        }
        if (samples.isEmpty()) {
            throw new InputException(options.origin(), "IMB-MPI1 has no length that it can run; raise -mem or -msglog");
        }
        return samples;
    }

    /** {@code PxQ} is P ranks on each of Q hosts, and deals the places to the hosts in turn. */
    private int columns(Setting map) {
        List<Integer> sides = ImbOptions.split(map, "x").stream()
                .map(side -> (int) side.integer(1, ranks))
                .toList();
        if (sides.size() != 2 || !(sides.contains(1) || (long) sides.get(0) * sides.get(1) == ranks)) {
            throw map.mustBe("PxQ, whose product is the job's " + ranks + " ranks");
        }
        return sides.contains(1) ? 1 : sides.get(1);
    }

    private List<Integer> groupSizes(Benchmark benchmark) {
        if (ranks < 2 && (benchmark.isOnePair() || benchmark.hasWindow())) {
            throw new InputException(
                    options.origin(),
                    benchmark.title + " needs at least 2 ranks; change -np, 'on' or 'ranks_per_host'");
        }
        if (benchmark.isOnePair()) {
            return List.of(2);
        }
        int multiple = benchmark.hasWindow() ? 2 : 1;
        int all = ranks / multiple * multiple;
        List<Integer> sizes = new ArrayList<>();
        for (int size = options.grouping().fewestRanks() + options.grouping().fewestRanks() % multiple;
                size < all;
                size *= 2) {
            sizes.add(size);
        }
        sizes.add(all);
        return sizes;
    }

    private void addLengths(Benchmark benchmark, Groups groups, List<Sample> samples) {
        checkLimits(benchmark, groups);
        Algorithms own = algorithms.get(benchmark);
        ImbOptions.Type type =
                benchmark.adds() ? options.buffers().added() : options.buffers().sent();
        for (int bytes :
                benchmark == Benchmark.BARRIER ? List.of(0) : options.lengths().of(type.bytes)) {
            if ((double) bytes * benchmark.buffers(groups.size())
                    > options.buffers().limitBytes()) {
                notes.add(
                        options.origin(),
                        "IMB-MPI1 leaves out lengths of " + benchmark.title + " on " + groups.size()
                                + " ranks, whose buffers are beyond -mem");
                continue;
            }
            samples.add(new ImbSample(
                    options,
                    benchmark,
                    bytes,
                    groups,
                    options.repetitions()
                            .loop(
                                    benchmark,
                                    groups.size(),
                                    bytes,
                                    options.lengths().largestBytes()),
                    own == null ? null : own.call(groups.size(), bytes, false)));
        }
    }

    private void checkLimits(Benchmark benchmark, Groups groups) {
        if (benchmark.hasWindow()) {
            Transfers.checkInFlight(groups.members() / 2, options.window(), "-window_size", options.origin());
        }
        if (options.grouping().multi() == ImbOptions.Multi.EACH_OF_ALL && groups.count() > MAX_REPORTED_GROUPS) {
            throw new InputException(
                    options.origin(),
                    "-multi 1 would report " + groups.count() + " groups, and the limit is " + MAX_REPORTED_GROUPS
                            + "; use -multi 0");
        }
    }
}
