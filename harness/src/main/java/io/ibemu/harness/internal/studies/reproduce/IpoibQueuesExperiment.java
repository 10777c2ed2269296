package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.workloads.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** MPI over TCP, in which all ranks send to one. The figure is the throughput into that one. */
final class IpoibQueuesExperiment implements Experiment {
    private static final double CLAIMED_GAIN = 7;
    private static final String JOB = "workload.gather.";
    private static final String MPIRUN = "mpirun --mca pml ob1 --mca btl tcp,vader,self --mca btl_tcp_if_include ib0 ";

    /** The receive ring before the patch, and in the example. */
    private static final int OLD_RECEIVES = 128;

    private static final int NEW_RECEIVES = 4096;

    /** The driver of 2006 pins 2048 bytes and a GRH for each. */
    private static final int RECEIVE_BYTES = 2048 + 40;

    /** Enough for a run that loses nothing, since its iterations are alike. */
    private static final Variant BRIEF = Variant.of("briefly", JOB + "option.i=3", JOB + "option.x=2");

    /**
     * A place on a curve. OSU's warm-up comes first, and takes the losses of new connections with it.
     *
     * @param iterations the more, the rarer time-outs are there
     */
    private record Point(int ranks, int kib, int iterations) {
        static final Point EXAMPLE = new Point(32, 32, 100);

        /** With more data than this in an iteration, the patch's run is cut short. */
        private static final int CHEAP_ITERATION_KIB = 512;

        Variant variant() {
            return equals(EXAMPLE)
                    ? Variant.AS_IT_STANDS
                    : Variant.of(
                            ranks + " ranks, " + kib + " KiB",
                            "fabric.generate=star:hosts=" + ranks,
                            JOB + "option.m=" + (kib << 10) + ":" + (kib << 10),
                            JOB + "option.i=" + iterations,
                            JOB + "option.x=10");
        }

        Variant before(Runs runs) {
            return variant().then(runs.revision(Revision.BEFORE));
        }

        Variant after(Runs runs) {
            boolean isLong = ranks * kib > CHEAP_ITERATION_KIB && !equals(EXAMPLE);
            return (isLong ? variant().then(BRIEF) : variant()).then(runs.revision(Revision.PATCH));
        }

        double gain(Runs runs) {
            return THROUGHPUT.gain(runs.of(before(runs)), runs.of(after(runs)));
        }
    }

    private static final Point AT_8_KIB = new Point(32, 8, 10);
    private static final Point AT_16_KIB = new Point(32, 16, 50);
    private static final Point AT_16_RANKS = new Point(16, 32, 10);
    private static final List<Point> BY_SIZE = List.of(
            new Point(32, 4, 10),
            AT_8_KIB,
            AT_16_KIB,
            Point.EXAMPLE,
            new Point(32, 64, 60),
            new Point(32, 128, 10),
            new Point(32, 256, 4));
    private static final List<Point> BY_RANKS = List.of(
            new Point(8, 32, 10),
            AT_16_RANKS,
            new Point(24, 32, 50),
            Point.EXAMPLE,
            new Point(48, 32, 60),
            new Point(64, 32, 20));

    private static final Variant SHORTER = Variant.of("30 iterations", JOB + "option.i=30");
    private static final Variant SMALL_RAISE = Variant.of(
                    "a ring of 512", "hosts.ib_ipoib.sendq_size=64", "hosts.ib_ipoib.recvq_size=512")
            .then(BRIEF);
    private static final Variant LINUX =
            Variant.of("Linux 6.1", "revisions.ipoib-queues=current", "hosts.tcp.early_retrans=3");
    private static final Variant RAISED_LINUX =
            LINUX.then(BRIEF).then(Variant.of("a ring of 4096", "hosts.ib_ipoib.recv_queue_size=4096"));

    private static final Variant SHARED_PORTS = job("osu_alltoall", 8192, 8, 4).then(BRIEF);
    private static final Variant PING_BESIDE_STREAMS = job("osu_mbw_mr -i 10 -x 2", 16_384, 2, 4)
            .then(new Variant(
                    "with ping",
                    scenario -> scenario.withWorkload(
                            "ping", Map.of("command", "ping -i 0.001", "from", "node0", "to", "node1"), Origin.NONE)));

    private static final List<Variant> SET_UPS = List.of(
            AT_8_KIB.variant(),
            AT_16_KIB.variant(),
            AT_16_RANKS.variant(),
            Variant.of("tavor at SDR", "hosts.device=tavor", "fabric.link=4xSDR")
                    .then(BRIEF),
            job("osu_gather", 32_768, 32, 1).then(BRIEF),
            job("osu_bw", 32_768, 2, 1).then(BRIEF),
            job("osu_alltoall", 8192, 32, 1).then(BRIEF),
            SHARED_PORTS);

    /** The CPU time of a packet on the core that empties the ring, and on that of the receiving rank. */
    private static final List<String> CONSTANTS = List.of("ipoib.receive", "tcp.receive");

    private static final Figure THROUGHPUT =
            new Figure("Gb/s of MPI over TCP", true, result -> row(result, 0).gbps());

    @Override
    public Claim claim() {
        return new Claim(
                "Larger queues end retransmissions and time-outs on large clusters, and give MPI about 7 times the throughput.",
                CLAIMED_GAIN,
                false);
    }

    @Override
    public Figure figure() {
        return THROUGHPUT;
    }

    @Override
    public Grid grid() {
        return new Grid(
                "messages of 8 to 32 KiB; 16 and 32 ranks; Tavor; a gather by a tree, a stream, and all-to-alls with 1 or 4 ranks"
                        + " on a host; and a received packet's CPU time in the driver and in TCP, halved and doubled",
                Stream.concat(
                                SET_UPS.stream(),
                                Variant.cross(Estimates.halvedAndDoubled("connectx-2", CONSTANTS), List.of(SHORTER))
                                        .stream())
                        .toList());
    }

    @Override
    public List<Cost> costs() {
        return List.of(new Cost(
                new Figure(
                        "Mean round trip, in us, of a ping beside four MPI streams",
                        false,
                        result ->
                                Objects.requireNonNull(row(result, 1).latency()).meanNs() / 1000),
                PING_BESIDE_STREAMS));
    }

    @Override
    public List<Outcome.Table> tables(Runs runs) {
        runs.prepare(Stream.concat(
                        Stream.concat(BY_SIZE.stream(), BY_RANKS.stream())
                                .flatMap(point -> Stream.of(point.before(runs), point.after(runs))),
                        Stream.of(SMALL_RAISE, LINUX, RAISED_LINUX))
                .toList());
        return List.of(
                curve("The gain by message size", "KiB", Point::kib, BY_SIZE, runs),
                curve("The gain by ranks", "ranks", Point::ranks, BY_RANKS, runs),
                bySetUp(runs),
                byQueues(runs));
    }

    @Override
    public List<String> remarks(Runs runs) {
        return List.of(
                "The patch names no set-up, so its figure can be neither confirmed nor refuted: all of this is a prediction.",
                "Of the points on the curves, the gain passes 7 at these sizes in KiB: "
                        + passing(Point::kib, BY_SIZE, runs) + "; and at these numbers of ranks: "
                        + passing(Point::ranks, BY_RANKS, runs) + ".",
                "Nothing is gained while a burst fits the old ring. Beyond that, a message can lose its last packets, and all ranks"
                        + " wait 200 ms for a time-out. With still more data, other packets follow the lost ones, so fast recovery"
                        + " mends them and the gain falls again. Counts of drops and time-outs include the warm-up.",
                String.format(
                        Locale.ROOT,
                        "The send queue matters in the all-to-all whose ranks share ports. Their ACKs overflow the transmit queue,"
                                + " which is twice as long, and the patch gains %.0f times. That figure is the least certain:"
                                + " here data waits for room in that queue, while Linux drops it too.",
                        runs.gain(THROUGHPUT, SHARED_PORTS)),
                String.format(
                        Locale.ROOT,
                        "The receive buffers that an interface pins grow from %.2f to %.1f MiB.",
                        pinnedMib(OLD_RECEIVES),
                        pinnedMib(NEW_RECEIVES)),
                String.format(
                        Locale.ROOT,
                        "Linux 6.1 has larger queues, offloads and a tail-loss probe. A receive ring of 4096 gains it %.1f times.",
                        THROUGHPUT.gain(runs.of(LINUX), runs.of(RAISED_LINUX))));
    }

    private static Variant job(String benchmark, int bytes, int hosts, int ranksPerHost) {
        return Variant.of(
                benchmark + ", " + (bytes >> 10) + " KiB, " + hosts + " hosts x " + ranksPerHost,
                "fabric.generate=star:hosts=" + hosts,
                JOB + "command=" + MPIRUN + benchmark + " -m " + bytes + ":" + bytes,
                JOB + "ranks_per_host=" + ranksPerHost);
    }

    private static Outcome.Table curve(
            String title, String heading, ToIntFunction<Point> place, List<Point> points, Runs runs) {
        return new Outcome.Table(
                title,
                List.of(heading, "gain"),
                points.stream()
                        .map(point -> List.<Object>of(place.applyAsInt(point), point.gain(runs)))
                        .toList());
    }

    /** The grid, and the points of the curves that it lacks. */
    private Outcome.Table bySetUp(Runs runs) {
        Map<String, List<Object>> rows = new LinkedHashMap<>();
        for (Variant setUp : grid().variants()) {
            rows.put(setUp.label(), evidence(setUp, runs.of(setUp, Revision.BEFORE), runs.of(setUp, Revision.PATCH)));
        }
        Stream.concat(BY_SIZE.stream(), BY_RANKS.stream())
                .forEach(point -> rows.putIfAbsent(
                        point.variant().label(),
                        evidence(point.variant(), runs.of(point.before(runs)), runs.of(point.after(runs)))));
        return new Outcome.Table(
                "Each set-up, with its losses",
                List.of(
                        "set-up",
                        "Gb/s before",
                        "after",
                        "gain",
                        "ring drops before",
                        "queue drops before",
                        "time-outs before",
                        "after"),
                List.copyOf(rows.values()));
    }

    private static List<Object> evidence(Variant setUp, RunResult before, RunResult after) {
        return List.of(
                setUp.label(),
                THROUGHPUT.of(before),
                THROUGHPUT.of(after),
                THROUGHPUT.gain(before, after),
                drops(before, DropCause.RECV_RING),
                drops(before, DropCause.TX_QUEUE),
                timeouts(before),
                timeouts(after));
    }

    private static Outcome.Table byQueues(Runs runs) {
        return new Outcome.Table(
                "The example, by revision and queue sizes",
                List.of("revision", "send queue", "receive queue", "Gb/s"),
                List.of(
                        List.of("before", 64, OLD_RECEIVES, THROUGHPUT.of(runs.of(Point.EXAMPLE.before(runs)))),
                        List.of("patch", 64, 512, THROUGHPUT.of(runs.of(SMALL_RAISE))),
                        List.of("patch", 4096, NEW_RECEIVES, THROUGHPUT.of(runs.of(Point.EXAMPLE.after(runs)))),
                        List.of("Linux 6.1", 128, 256, THROUGHPUT.of(runs.of(LINUX))),
                        List.of("Linux 6.1", 128, NEW_RECEIVES, THROUGHPUT.of(runs.of(RAISED_LINUX)))));
    }

    /** The places on a curve whose gain is at least that of the claim. */
    private static String passing(ToIntFunction<Point> place, List<Point> points, Runs runs) {
        return points.stream()
                .filter(point -> point.gain(runs) >= CLAIMED_GAIN)
                .map(point -> Integer.toString(place.applyAsInt(point)))
                .collect(
                        Collectors.collectingAndThen(Collectors.joining(", "), list -> list.isEmpty() ? "none" : list));
    }

    private static double pinnedMib(int receives) {
        return (double) receives * RECEIVE_BYTES / (1 << 20);
    }

    private static Row row(RunResult result, int workload) {
        return result.workloads().get(workload).rows().get(0);
    }

    private static long drops(RunResult result, DropCause cause) {
        return result.totals().drops().getOrDefault(cause.label(), 0L);
    }

    private static long timeouts(RunResult result) {
        return Objects.requireNonNull(row(result, 0).extras().get("timeouts")).longValue();
    }
}
