package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Batch;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.ipoib.kapi.net.QueueParameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Many-to-one rounds over TCP, for a range of senders and queue sizes. */
final class IpoibQueuesExperiment implements Experiment {
    private static final String NAME = "ipoib-queues";
    private static final List<Integer> SENDERS = List.of(1, 2, 4, 8, 16, 32, 64);

    /** The number in the scenario's file. */
    private static final int HEADLINE_SENDERS = 32;

    private static final Queues BEFORE = new Queues(Revision.BEFORE, 64, 128);
    private static final Queues AFTER = new Queues(Revision.PATCH, 4096, 4096);
    private static final List<Queues> QUEUES = List.of(
            BEFORE,
            new Queues(Revision.PATCH, 4096, 128),
            new Queues(Revision.PATCH, 256, 256),
            new Queues(Revision.PATCH, 512, 512),
            new Queues(Revision.PATCH, 1024, 1024),
            AFTER,
            new Queues(Revision.CURRENT, 128, 256));

    private static final List<String> SIZES = List.of("4KiB", "8KiB", "16KiB", "32KiB", "64KiB", "256KiB", "1MiB");

    /** Rounds of long messages are cut to about this much data per sender. */
    private static final long BYTES_PER_SENDER = 8 << 20;

    private static final int MAX_ROUNDS = 50;

    private record Queues(Revision revision, int send, int receive) {
        /** The current driver gets the current TCP, which has a tail-loss probe. */
        Scenario applyTo(Scenario scenario) {
            Scenario revised = (revision == Revision.CURRENT ? scenario.without("hosts.tcp") : scenario)
                    .without("hosts.ib_ipoib")
                    .with("revisions." + NAME + "=" + revision);
            return revision == Revision.BEFORE
                    ? revised
                    : revised.with("hosts.ib_ipoib." + QueueParameter.SEND.name(revision) + "=" + send)
                            .with("hosts.ib_ipoib." + QueueParameter.RECEIVE.name(revision) + "=" + receive);
        }

        String heading() {
            return revision + " " + send + "/" + receive;
        }
    }

    /** One run. Without a size, it has that of the scenario's file. */
    private record Case(int senders, Queues queues, Optional<String> size) {
        Case(int senders, Queues queues) {
            this(senders, queues, Optional.empty());
        }

        Scenario applyTo(Scenario base) {
            Scenario scenario = queues.applyTo(base).with("workload.gather.from=node[1-" + senders + "]");
            if (size.isEmpty()) {
                return scenario;
            }
            long rounds = Math.min(MAX_ROUNDS, BYTES_PER_SENDER / Quantities.bytes(size.get(), Origin.NONE));
            return scenario.with("workload.gather.size=" + size.get()).with("workload.gather.rounds=" + rounds);
        }
    }

    private record Figures(double gbps, long drops, long timeouts) {
        static Figures of(RunResult result) {
            Row row = result.workloads().get(0).rows().get(0);
            return new Figures(
                    row.gbps(),
                    result.totals().drops().getOrDefault(DropCause.RECV_RING.label(), 0L),
                    Objects.requireNonNull(row.extras().get("timeouts")).longValue());
        }
    }

    @Override
    public List<String> scenarios() {
        return List.of(NAME);
    }

    @Override
    public Outcome run(DoubleConsumer progress) {
        List<Case> cases = new ArrayList<>();
        SIZES.forEach(size -> Stream.of(BEFORE, AFTER)
                .forEach(queues -> cases.add(new Case(HEADLINE_SENDERS, queues, Optional.of(size)))));
        SENDERS.forEach(senders -> QUEUES.forEach(queues -> cases.add(new Case(senders, queues))));
        Scenario base = Examples.scenario(NAME);
        List<Figures> results = Batch.map(cases, each -> Figures.of(Simulation.run(each.applyTo(base))), progress);
        Function<Case, Figures> figures = each -> results.get(cases.indexOf(each));

        double before = figures.apply(new Case(HEADLINE_SENDERS, BEFORE)).gbps();
        double after = figures.apply(new Case(HEADLINE_SENDERS, AFTER)).gbps();
        return new Outcome(
                NAME,
                "Larger queues end retransmissions and time-outs on large clusters, and give MPI about 7 times the throughput.",
                new Outcome.Headline(
                        "Gb/s into one host from " + HEADLINE_SENDERS
                                + " senders of 16 KiB a round, with queues of 64/128 and of 4096/4096",
                        before,
                        after,
                        after / before),
                List.of(
                        curve("Gb/s, by revision and send/receive queue size", figures, Figures::gbps),
                        curve("Packets dropped at receive rings", figures, Figures::drops),
                        curve("TCP time-outs", figures, Figures::timeouts),
                        bySize(figures)),
                List.of(
                        "A round waits for its slowest sender, so one time-out idles all for 200 ms. There is no gain while a round's burst fits the receive ring, and the send queue plays no part. Beyond that, a short message loses its last packets, which only a time-out recovers, and the gain is the ratio of that wait to a round's length. A long message has more packets to follow, so fast recovery mends its losses and little is gained.",
                        "The patch names no set-up, so its figure can be neither confirmed nor refuted. The headline's message size was chosen because the effect appears there. Before and after the patch, TCP has selective ACKs but, as in 2006, no tail-loss probe. The column of the current revision has the probe and the offloads of Linux 6.1."));
    }

    private static Outcome.Table curve(String title, Function<Case, Figures> figures, Function<Figures, Object> cell) {
        List<List<Object>> rows = new ArrayList<>();
        for (int senders : SENDERS) {
            List<Object> row = new ArrayList<>(List.of(senders));
            QUEUES.forEach(queues -> row.add(cell.apply(figures.apply(new Case(senders, queues)))));
            rows.add(row);
        }
        return new Outcome.Table(
                title,
                Stream.concat(Stream.of("senders"), QUEUES.stream().map(Queues::heading))
                        .toList(),
                rows);
    }

    private static Outcome.Table bySize(Function<Case, Figures> figures) {
        List<List<Object>> rows = new ArrayList<>();
        for (String size : SIZES) {
            Figures before = figures.apply(new Case(HEADLINE_SENDERS, BEFORE, Optional.of(size)));
            Figures after = figures.apply(new Case(HEADLINE_SENDERS, AFTER, Optional.of(size)));
            rows.add(List.of(
                    size,
                    before.gbps(),
                    after.gbps(),
                    after.gbps() / before.gbps(),
                    before.drops(),
                    before.timeouts(),
                    after.timeouts()));
        }
        return new Outcome.Table(
                "The gain by message size, with " + HEADLINE_SENDERS + " senders",
                List.of(
                        "size",
                        "Gb/s before",
                        "Gb/s after",
                        "gain",
                        "drops before",
                        "time-outs before",
                        "time-outs after"),
                rows);
    }
}
