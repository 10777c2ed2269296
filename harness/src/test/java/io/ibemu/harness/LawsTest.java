package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.harness.LawScenarios.Hardware;
import io.ibemu.harness.LawScenarios.Job;
import io.ibemu.harness.LawScenarios.Program;
import io.ibemu.harness.LawScenarios.Way;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.workloads.Row;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.domains.Domain;
import net.jqwik.api.domains.DomainContext;

/**
 * What must hold of any result. "Nothing changes" means that every row has the same count, rate and latencies, to the
 * last digit. A host's jitter is drawn from the seed and the host's name, and its timer tick from time 0, so the laws
 * that move a job to other hosts, cores or times turn both off.
 */
@Domain(LawScenarios.class)
@Domain(DomainContext.Global.class)
@PropertyDefaults(tries = 40)
class LawsTest {
    private static final String NO_JITTER = "hosts.jitter=0";

    /**
     * What the kernel and fio pay once for a batch. How many completions share one depends on where they fall in a busy
     * core's cycle, which any delay moves either way, as on a real host.
     */
    private static final List<String> NO_BATCH_COSTS = List.of(
            "hosts.cq.moderation=off",
            "hosts.profile.host.interrupt=0ns",
            "hosts.profile.cq.softirq=0ns",
            "hosts.profile.cq.arm=0ns",
            "hosts.profile.nvme.wake=0ns",
            "hosts.profile.nvme.system_call=0ns");

    /** A part of the hardware, with a slower and a faster value of its key. */
    enum Part {
        LINK("fabric.link", "4xFDR", "4xHDR"),
        SLOT("hosts.profile.pcie.rate", "63Gb/s", "252Gb/s"),
        CABLE("fabric.link_delay", "500ns", "50ns"),
        SWITCH("fabric.switch_delay", "300ns", "90ns"),
        CPU("hosts.profile.host.clock_ghz", "2", "3");

        final String slower;
        final String faster;

        Part(String key, String slower, String faster) {
            this.slower = key + "=" + slower;
            this.faster = key + "=" + faster;
        }
    }

    @Property
    void nothingBeatsItsLinkOrSlot(@ForAll Hardware hardware, @ForAll Job job) {
        int adapters = job.program().usesEveryAdapter() ? hardware.adapters() : 1;
        int ways = job.program().way == Way.BOTH ? 2 : 1;
        assertThat(gbps(Runs.finished(hardware.running(job.table("a", 1, 0, 0))), "a"))
                .isPositive()
                .isLessThanOrEqualTo(ways * adapters * hardware.adapterGbps());
    }

    /** Jobs of fixed amounts need not overlap, so it is their bytes that add up, and not their rates. */
    @Property
    void norDoJobsThatShareAServer(@ForAll Hardware hardware, @ForAll Job a, @ForAll Job b) {
        RunResult result = Runs.finished(hardware.running(a.table("a", 1, 0, 0), b.table("b", 2, 0, 0)));
        int adapters = a.program().usesEveryAdapter() || b.program().usesEveryAdapter() ? hardware.adapters() : 1;
        int ways = a.program().way == b.program().way && a.program().way != Way.BOTH ? 1 : 2;
        double bits = result.workloads().stream()
                .flatMap(workload -> workload.rows().stream())
                .mapToDouble(row -> 8.0 * row.messages() * row.sizeBytes())
                .sum();
        assertThat(bits / result.simulatedNs()).isLessThanOrEqualTo(ways * adapters * hardware.adapterGbps());
    }

    /** Tests of the same two milliseconds do add up. */
    @Property(maxDiscardRatio = 20)
    void norDoTheRatesOfTimedTests(@ForAll Hardware hardware, @ForAll Job a, @ForAll Job other) {
        Assume.that(a.program().canBeTimed());
        Job b = new Job(a.program(), other.sizeBytes(), other.depth());
        RunResult result = Runs.finished(
                hardware.running(a.timedTable("a", "node[1-2]", "node0"), b.timedTable("b", "node3", "node0")));
        assertThat(gbps(result, "a") + gbps(result, "b")).isLessThanOrEqualTo(hardware.adapterGbps());
    }

    @Property(maxDiscardRatio = 20)
    void norDoTheTwoPortsOfOneCard(@ForAll Hardware hardware, @ForAll Job job) {
        Assume.that(job.program().canBeTimed());
        RunResult result = Runs.finished(
                hardware.running(job.timedTable("a", "node1", "node0/1"), job.timedTable("b", "node2", "node0/2")),
                "fabric.generate=star:hosts=3,ports=2");
        assertThat(gbps(result, "a") + gbps(result, "b")).isLessThanOrEqualTo(hardware.slotGbps());
    }

    /** Two jobs over IP share the broadcast group, and have a law of their own. */
    @Property
    void disjointTrafficChangesNothing(@ForAll Hardware hardware, @ForAll Job a, @ForAll Job b) {
        Assume.that(a.program() != Program.IPERF || b.program() != Program.IPERF);
        assertSame(
                hardware.running(a.table("a", 1, 0, 0)),
                hardware.running(b.table("b", 2, 3, 0), a.table("a", 1, 0, 0)));
    }

    /** Each host spends an interrupt on the other job's ARP request. */
    @Property(tries = 10)
    void anotherJobOverIpCostsOnlyItsBroadcast(@ForAll Hardware hardware, @ForAll Job sizes) {
        Job job = new Job(Program.IPERF, sizes.sizeBytes(), 1);
        String first = job.table("a", 1, 0, 0);
        assertThat(gbps(Runs.finished(hardware.running(job.table("b", 2, 3, 0), first), NO_JITTER), "a"))
                .isCloseTo(gbps(Runs.finished(hardware.running(first), NO_JITTER), "a"), withinPercentage(0.5));
    }

    @Property
    void namesChangeNothing(@ForAll Hardware hardware, @ForAll Job job) {
        RunResult first = Runs.finished(hardware.running(job.table("a", 1, 0, 0)), NO_JITTER);
        RunResult renamed = Runs.finished(hardware.running(job.table("other", 3, 5, 0)), NO_JITTER);
        assertThat(figures(renamed, "other")).isEqualTo(figures(first, "a"));
    }

    /** The jobs start apart, since of two things due in one picosecond, one has to go first. */
    @Property
    void theOrderOfTablesChangesNothing(@ForAll Hardware hardware, @ForAll Job a, @ForAll Job b) {
        String first = a.table("a", 1, 0, 0);
        String second = b.table("b", 2, 0, 3);
        assertSame(
                hardware.running(first, second).with(NO_JITTER),
                hardware.running(second, first).with(NO_JITTER));
    }

    @Property
    void aLaterStartChangesNothing(
            @ForAll Hardware hardware, @ForAll Job job, @ForAll @IntRange(min = 1, max = 5_000_000) int startUs) {
        assertSame(
                hardware.running(job.table("a", 1, 0, 0)).with(NO_JITTER),
                hardware.running(job.table("a", 1, 0, startUs)).with(NO_JITTER));
    }

    /**
     * A test that sends both ways at once is two flows. fio's time ends with its last I/O, which a change of order among
     * the last few can move by the time of one.
     */
    @Property
    void aFasterPartNeverSlowsALoneFlow(@ForAll Hardware hardware, @ForAll Job job, @ForAll Part part) {
        Assume.that(job.program().way != Way.BOTH || job.program() == Program.WRITE_LAT);
        Scenario scenario = hardware.running(job.table("a", 1, 0, 0)).with(NO_JITTER);
        for (String setting : job.program().isFio() ? NO_BATCH_COSTS : List.<String>of()) {
            scenario = scenario.with(setting);
        }
        Row slower = Runs.row(Runs.finished(scenario, part.slower), 0);
        Row faster = Runs.row(Runs.finished(scenario, part.faster), 0);
        double lastIo = job.program().isFio() ? 1.0 / slower.messages() : 0;
        assertThat(faster.gbps() * (1 + lastIo)).isGreaterThanOrEqualTo(slower.gbps());
    }

    private static void assertSame(Scenario before, Scenario after) {
        assertThat(figures(Runs.finished(after), "a")).isEqualTo(figures(Runs.finished(before), "a"));
    }

    private static List<List<Object>> figures(RunResult result, String name) {
        return rows(result, name).stream()
                .map(row -> Arrays.<Object>asList(row.messages(), row.gbps(), row.latency()))
                .toList();
    }

    private static double gbps(RunResult result, String name) {
        return rows(result, name).stream().mapToDouble(Row::gbps).sum();
    }

    private static List<Row> rows(RunResult result, String name) {
        List<Row> rows = result.workloads().stream()
                .filter(workload -> workload.name().equals(name))
                .flatMap(workload -> workload.rows().stream())
                .toList();
        assertThat(rows).isNotEmpty();
        return rows;
    }
}
