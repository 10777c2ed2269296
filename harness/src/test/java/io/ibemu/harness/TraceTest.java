package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonElement;
import io.ibemu.harness.TraceEvents.Event;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceTest {
    private static final String FIO = """
            fabric.generate = "star:hosts=2"
            hosts.cq.window = 4
            [[workload]]
            command = "fio --name=j --rw=randread --ioengine=libaio --direct=1 --iodepth=16 --number_ios=200"
            from = "node0"
            to = "node1"
            """;

    /** Its receive rings are far too small. */
    private static final String INCAST = """
            fabric.generate = "star:hosts=12"
            hosts.device = "connectx-2"
            hosts.ib_ipoib.recv_queue_size = 4
            [[workload]]
            pattern = "incast"
            transport = "tcp"
            from = "node[1-11]"
            to = "node0"
            size = "8KiB"
            """;

    private static final String STEADY = """
            fidelity = "fast"
            fabric.generate = "star:hosts=2"
            hosts.device = "ideal"
            [[workload]]
            command = "ib_write_bw -D 0.5 -s 4096 -t 16 -Q 1"
            from = "node0"
            to = "node1"
            """;

    private static final String HUGE = """
            fidelity = "fast"
            fabric.generate = "star:hosts=2"
            [[workload]]
            pattern = "incast"
            from = "node0"
            to = "node1"
            size = "16MiB"
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {FIO, INCAST, HUGE})
    void tracingChangesNothing(String scenario) throws IOException {
        assertThat(traced(scenario, "--trace-limit", "128KiB").out())
                .isEqualTo(run(scenario).out());
        assertThat(events().all).hasSizeGreaterThan(500);
    }

    @Test
    void itShowsWhatTheCountersCount() throws IOException {
        Cli cli = traced(FIO);
        TraceEvents trace = events();
        assertThat(trace.of("node0", "cpu.*", "irq: .*")).hasSize((int) counter(cli, "node0", "cq_interrupts"));
        assertThat(sum(trace.of("node0", "cq.* poll", "poll run"), run -> run.get("completions")))
                .isEqualTo(counter(cli, "node0", "cq_completions"));
        assertThat(sum(
                        trace.of("node0", "cpu.*", "(irq|softirq|kworker|thread): .*"),
                        slice -> slice.endNs() - slice.startNs()))
                .isCloseTo(counter(cli, "node0", "busy_ns"), withinPercentage(0.1));
        assertThat(sum(trace.of("node0", "receive engine", "WRITE.*"), packet -> packet.get("bytes")))
                .isEqualTo(200 * 4096);
    }

    @Test
    void eachChangeOfModerationFollowsFromWhatThePolicyHeardAndSaid() throws IOException {
        Cli cli = traced(FIO);
        TraceEvents trace = events();
        List<Event> calls = trace.of("node0", "cq1 policy", "afterRun.*|next|modify_cq");
        List<Event> changes = trace.of("node0", "cq1 policy", "modify_cq");
        assertThat(changes).isNotEmpty().hasSize((int) counter(cli, "node0", "cq_moderation_changes"));
        for (Event change : changes) {
            List<Event> before = calls.subList(0, calls.indexOf(change));
            assertThat(last(before).name()).isEqualTo("next");
            assertThat(last(before).get("period_us")).isEqualTo(change.get("period_us"));
            Event asked = last(before.stream()
                    .filter(call -> call.name().equals("afterRun: true"))
                    .toList());
            assertThat(trace.of("node0", "cq1 poll", "poll run"))
                    .anyMatch(run ->
                            run.endNs() == asked.startNs() && run.get("completions") == asked.get("completions"));
            assertThat(trace.of("node0", "cq1 policy", "rdma_dim.row"))
                    .anyMatch(row -> row.startNs() == asked.startNs());
        }
        assertThat(trace.of("node0", "cq1", "event held"))
                .filteredOn(held -> held.args().has("ended_by")
                        && held.args().get("ended_by").getAsString().equals("period"))
                .isNotEmpty()
                .allMatch(held -> held.endNs() - held.startNs() == 1000 * held.get("period_us"));
    }

    @Test
    void aReceiveRingShowsItsDropsOnTheChosenHosts() throws IOException {
        Cli cli = traced(INCAST, "--trace-host", "node[0,10]");
        TraceEvents trace = events();
        assertThat(trace.hosts()).containsExactlyInAnyOrder("node0", "node10");
        assertThat(trace.of("node0", "ib0 rx0 ring", "no receive posted"))
                .isNotEmpty()
                .hasSize((int) counter(cli, "node0", "rx_ring_drops"));
    }

    @Test
    void aSendRingShowsItsStops() throws IOException {
        Cli cli = traced("""
                fabric = {generate = "star:hosts=2", link = "4xSDR"}
                hosts.device = "connectx-2"
                [[workload]]
                command = "iperf3 -u -b 0 -l 60K -w 2M -n 2M"
                from = "node0"
                to = "node1"
                """);
        TraceEvents trace = events();
        List<Event> stops = trace.of("node0", "ib0 tx0 ring", "queue stopped");
        assertThat(stops).isNotEmpty().hasSize((int) counter(cli, "node0", "tx_queue_stops"));
        for (Event stop : stops) {
            assertThat(trace.of("node0", "ib0 tx0 ring", "outstanding"))
                    .anyMatch(level -> level.startNs() == stop.startNs() && level.get("outstanding") == 128);
        }
    }

    @Test
    void aLargeClusterGetsItsFirstHostsAndANote() throws IOException {
        assertThat(traced(INCAST).err()).contains("the first 8 hosts");
        assertThat(events().hosts()).hasSize(8).contains("node0");
    }

    @Test
    void chosenTimesAreThatPartOfTheWholeTrace() throws IOException {
        traced(FIO);
        TraceEvents whole = events();
        traced(FIO, "--trace-from", "400us", "--trace-for", "100us");
        TraceEvents part = events();
        assertThat(part.all).allMatch(event -> event.startNs() >= 400_000 && event.endNs() <= 500_000);
        Predicate<Event> inside = event -> event.startNs() > 400_000 && event.endNs() < 500_000;
        assertThat(part.all.stream().filter(inside).toList())
                .isNotEmpty()
                .isEqualTo(whole.all.stream().filter(inside).toList());
        for (String level : List.of("moderation_period_us", "rdma_dim.row")) {
            Event earlier = last(whole.of("node0", "cq1.*", level).stream()
                    .filter(event -> event.startNs() < 400_000)
                    .toList());
            assertThat(part.of("node0", "cq1.*", level).get(0))
                    .returns(400_000L, Event::startNs)
                    .returns(earlier.args(), Event::args);
        }
    }

    /** The link carries a packet of 4,096 bytes and its headers in 331 ns. */
    @Test
    void chosenTimesArePlayedInTheMiddleOfASkip() throws IOException {
        Cli cli = traced(STEADY, "--trace-from", "300ms", "--trace-for", "100us");
        assertThat(cli.err()).contains("from 300ms to 300.1ms", "its digest");
        assertThat(cli.json().getAsJsonObject("played").get("ns").getAsLong()).isLessThan(50_000_000);
        assertThat(events().of("node0", "send engine", "WRITE_ONLY"))
                .hasSizeBetween(300, 304)
                .allMatch(packet -> packet.startNs() >= 300_000_000 && packet.endNs() <= 300_100_000);
    }

    @Test
    void timesThatArePlayedAnywayLeaveAFastRunAsItIs() throws IOException {
        Cli cli = traced(STEADY, "--trace-from", "100us", "--trace-for", "100us");
        assertThat(cli.out()).isEqualTo(run(STEADY).out());
        assertThat(cli.err()).doesNotContain("its digest");
    }

    @Test
    void trialsAndSkipsAreMarkedUnlessTheirTimesWereChosen() throws IOException {
        Cli cli = traced(HUGE, "--trace-host", "node0");
        TraceEvents trace = events();
        Event skipped = last(trace.marks("skipped"));
        assertThat(last(trace.marks("trials.*")).endNs()).isEqualTo(skipped.startNs());
        assertThat(skipped.endNs()).isEqualTo(cli.json().get("simulated_ns").getAsLong());

        traced(HUGE, "--trace-host", "node0", "--trace-from", "1ms", "--trace-for", "100us");
        assertThat(events().marks("skipped|trials.*")).isEmpty();
        assertThat(events().of("node0", "send engine", "WRITE_MIDDLE")).hasSizeBetween(295, 305);
    }

    @ParameterizedTest
    @ValueSource(ints = {65_536, 70_001, 99_999})
    void atItsLimitItIsStillWholeAndSaysWhereItStopped(int limitBytes) throws IOException {
        Cli cli = traced(FIO, "--trace-limit", limitBytes);
        assertThat(Files.size(file())).isBetween(limitBytes * 95L / 100, (long) limitBytes);
        long endNs = last(events().marks("the trace ends at its size limit")).startNs();
        assertThat(cli.err())
                .contains(
                        "stopped at " + BigDecimal.valueOf(endNs, 6).stripTrailingZeros() + "ms",
                        "raise --trace-limit");
    }

    @Test
    void timesAfterTheRunGiveAnEmptyTraceAndANote() throws IOException {
        assertThat(traced(FIO, "--trace-from", "1s").err()).contains("is empty: the run ended at");
        assertThat(events().all).isEmpty();
    }

    @Test
    void namesStayTextInTheTraceAndInTheTimelines() throws IOException {
        String name = "=cmd\"}],\\";
        traced(
                "[[workload]]\ncommand = 'ib_write_bw -n 10'\nname = '" + name + "'",
                "--trace-for",
                "1us",
                "--out",
                folder);
        assertThat(events().of("node0", "cpu0", "thread: .*"))
                .extracting(Event::name)
                .containsOnly("thread: " + name);
        assertThat(folder.resolve("timelines.csv")).content().contains(",\"completed_payload\",\"'=cmd\"\"}],\\\",");
    }

    @Test
    void aPolicysGaugesReachTheTimelinesEvenBelowZero() throws IOException {
        run(FIO.replace("=200", "=1500"), "--out", folder);
        List<String> rows = Files.readAllLines(folder.resolve("timelines.csv"));
        assertThat(rows.get(0)).isEqualTo("\"time_ns\",\"metric\",\"where\",\"value\",\"unit\"");
        assertThat(rows)
                .anyMatch(row -> row.endsWith(",\"rdma_dim.heading\",\"node0 cq1\",-1,"))
                .anyMatch(row -> row.matches("\\d+,\"moderation_period_us\",\"node0 cq1\",[1-9]\\d*,\"microseconds\""));
        assertThat(folder.resolve("report.html")).content().contains("rdma_dim.row");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --trace-for 1ms                                 | add --trace FILE
            --trace @/t.json --trace-for 0                  | no length
            --trace @/t.json --trace-from 10                | --trace-from
            --trace @/t.json --trace-limit 1KiB             | too small
            --trace @/t.json --trace-host nod0              | no host 'nod0'
            --trace @/t.json --pcap @/./t.json --force      | the run writes this file itself
            --trace @/o/timelines.csv --out @/o --force     | the run writes this file itself
            --trace @/link/result.json --out @ --force      | the run writes this file itself
            --trace @/s.toml --force                        | an input of the run
            --trace @/earlier.json                          | --force
            """)
    void badOptionsAreRefusedBeforeAnythingIsWritten(String options, String message) throws IOException {
        Files.writeString(folder.resolve("earlier.json"), "earlier");
        Files.createSymbolicLink(folder.resolve("link"), folder);
        Cli cli = attempt(
                FIO,
                Stream.of(options.split(" ", -1))
                        .map(word -> word.replace("@", folder.toString()))
                        .toArray());
        assertThat(cli.exitCode()).isEqualTo(2);
        assertThat(cli.err()).hasLineCount(1).contains(message);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("s.toml", "earlier.json", "link");
        assertThat(folder.resolve("earlier.json")).hasContent("earlier");
    }

    private Path file() {
        return folder.resolve("trace.json");
    }

    private TraceEvents events() throws IOException {
        return new TraceEvents(file());
    }

    private Cli traced(String scenario, Object... options) throws IOException {
        return run(
                scenario,
                Stream.concat(Stream.of("--trace", file(), "--force"), Stream.of(options))
                        .toArray());
    }

    private Cli run(String scenario, Object... options) throws IOException {
        Cli cli = attempt(scenario, options);
        assertThat(cli.exitCode()).as(cli.err()).isZero();
        return cli;
    }

    private Cli attempt(String scenario, Object[] options) throws IOException {
        Path path = Files.writeString(folder.resolve("s.toml"), scenario);
        return Cli.run(Stream.concat(Stream.of("run", path, "--json"), Stream.of(options))
                .toArray());
    }

    /** Over all of a host's parts. */
    private static long counter(Cli cli, String host, String name) {
        return cli.json().getAsJsonArray("counters").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .filter(counter -> counter.get("where").getAsString().startsWith(host + " ")
                        && counter.get("name").getAsString().equals(name))
                .mapToLong(counter -> counter.get("value").getAsLong())
                .sum();
    }

    private static long sum(List<Event> events, ToLongFunction<Event> figure) {
        return events.stream().mapToLong(figure).sum();
    }

    private static Event last(List<Event> events) {
        return events.get(events.size() - 1);
    }
}
