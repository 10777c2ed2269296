package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.format.ResultText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test plants one bottleneck, and expects it first and at the right place. */
class FindingsTest {
    private static final String STAR = "star:hosts=4";
    private static final String TREE = "fat-tree:k=8,levels=2";
    private static final String WRITE = "ib_write_bw -n 100";

    @ParameterizedTest
    @CsvSource({
        "ideal,ib_write_bw -n 200,link",
        "connectx-5,ib_write_bw -n 200,link",
        "connectx-6,ib_send_bw -b -n 200,link",
        "connectx-5,ib_read_bw -n 200,link",
        "connectx-5,ib_write_lat -n 200,delay",
        "ideal,ib_send_lat -s 65536 -n 20,delay",
        "connectx-5,ib_write_bw -t 1 -s 4096 -n 200,delay",
        "connectx-5,fio --name=one --direct=1 --rw=randread --bs=4k --number_ios=1,delay"
    })
    void aHealthyRunNamesItsLimitAndRaisesNoAlarm(String device, String command, String kind) {
        RunResult result = Runs.finished(Runs.ideal(TREE, command, "node0", "node20"), "hosts.device=" + device);
        assertThat(result.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.kind()).hasToString(kind);
            assertThat(finding.isWarning()).isFalse();
            assertThat(finding.workloads()).containsExactly("w");
        });
        assertThat(ResultText.write(result)).contains("As expected").doesNotContain("Findings");
    }

    @Test
    void anIncastIsNamedAtTheReceiverForEveryoneBehindIt() {
        RunResult result = Runs.finished(Examples.scenario("tour"));
        assertThat(first(result, "link").where()).endsWith("-> node0[1]");
        assertThat(first(result, "link").workloads()).containsExactlyInAnyOrder("incast", "behind-incast");
        assertThat(result.findings()).filteredOn(RunFinding::isWarning).hasSize(1);
    }

    @Test
    void aVictimIsToldOfARootThatItNeverCrosses() {
        Scenario scenario = Runs.scenario("""
                fabric.generate = "fat-tree:k=8,levels=2"
                hosts.device = "ideal"
                [[fault]]
                switch = "spine1"
                [[fault]]
                switch = "spine2"
                [[fault]]
                switch = "spine3"
                [[workload]]
                name = "incast"
                command = "ib_write_bw -n 200"
                from = "node[1,2,4]"
                to = "node0"
                start = "1s"
                [[workload]]
                name = "victim"
                command = "ib_write_bw -n 50"
                from = "node5"
                to = "node3"
                start = "1s"
                """);
        RunResult result = Runs.finished(scenario);
        assertThat(Runs.row(result, 1).gbps()).isLessThan(50);
        assertThat(result.findings()).hasSize(1);
        assertThat(first(result, "link").where()).endsWith("-> node0[1]");
        assertThat(first(result, "link").workloads()).contains("victim");
    }

    @Test
    void flowsThatCollideAreNamedBetweenTheSwitches() {
        RunResult result = Runs.finished(Runs.ideal(TREE, WRITE, "node[0-1]", "node[4,8]"));
        assertThat(first(result, "link").where()).matches("leaf0\\[\\d] -> spine.*");
        assertThat(first(result, "link").message()).contains("2 flows", "routing_engine");
    }

    @Property(tries = 12)
    void aSlowLinkIsFoundWhereverItIs(@ForAll @IntRange(max = 31) int slow, @ForAll boolean sends) {
        String other = "node" + (slow + 9) % 32;
        RunResult result = Runs.finished(with(
                Runs.ideal(TREE, WRITE, sends ? "node" + slow : other, sends ? other : "node" + slow),
                "[[fault]]\nlink = 'node" + slow + "'\naction = 'degrade'\nrate = '1xEDR'"));
        assertThat(first(result, "link").where()).contains("node" + slow + "[1]");
        assertThat(first(result, "link").message()).contains("only 25 Gb/s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"node0", "node1"})
    void aNarrowSlotIsNamedAtEitherEnd(String host) {
        Scenario scenario = Runs.scenario("""
                fabric.generate = "star:hosts=4"
                [[group]]
                on = "%s"
                device = "connectx-5"
                profile.pcie.rate = "63Gb/s"
                [[workload]]
                command = "ib_write_bw -n 100"
                from = "node0"
                to = "node1"
                """, host);
        RunResult result = Runs.finished(scenario);
        assertThat(first(result, "pcie").where()).isEqualTo(host);
        assertThat(result.findings()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"node0", "node1"})
    void aSlowPacketEngineIsNamedAtEitherEnd(String host) {
        RunResult result = Runs.finished(with(
                Runs.ideal(STAR, WRITE, "node0", "node1"),
                "[[group]]\non = '" + host + "'\ndevice = 'connectx-5'\nprofile.adapter.packet_time = '1us'"));
        assertThat(first(result, "adapter").where()).isEqualTo(host);
        assertThat(result.findings()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "connectx-5,osu_bw -m 1048576:1048576 -W 16", "connectx-5,osu_latency -m 8:8 -i 100",
        "omni-path-100,osu_latency -m 8:8 -i 100", "connectx-5,osu_allreduce -m 8:8 -i 20",
        "omni-path-100,osu_allreduce -m 8:8 -i 20", "connectx-5,ping -c 3"
    })
    void healthyMpiAndIpRaiseNoAlarm(String device, String command) {
        RunResult result =
                Runs.finished(Runs.scenario("[[workload]]\ncommand = '%s'", command), "hosts.device=" + device);
        assertThat(result.findings()).isNotEmpty().noneMatch(RunFinding::isWarning);
    }

    @Test
    void aJobWithinOneHostIsToldItsLimitUnderItsProgramsName() {
        assertThat(Cli.run("run", "--", "mpirun -np 2 -ppn 2 osu_bw -m 65536:65536 -i 2")
                        .out())
                .contains("cpu: node0 cpu1 (limits osu_bw)");
        assertThat(Cli.run("run", "--", "srun -n 2 -N 1 osu_latency -m 8:8 -i 100")
                        .out())
                .contains("(limits osu_latency)")
                .doesNotContain("0 links");
    }

    @Test
    void smallMessagesAreLimitedByTheSendersCoreAndLikeHostsAreGrouped() {
        RunResult result = Runs.finished(
                Runs.ideal(STAR, "ib_write_bw -s 8 -n 5000", "node[0-1]", "node[2-3]"), "hosts.device=connectx-5");
        assertThat(result.findings()).hasSize(1);
        assertThat(first(result, "cpu").where()).matches("node[01] cpu0");
        assertThat(first(result, "cpu").message()).containsPattern("likewise at node[01] cpu0$");
    }

    @Test
    void anMtuIsNamedWhetherTooSmallForTheWireOrTooLargeForATavor() {
        RunResult small = Runs.finished(Runs.ideal(STAR, "ib_write_bw -n 20 -m 256", "node0", "node1"));
        assertThat(first(small, "mtu").message()).contains("headers took 9%");
        RunResult large = Runs.finished(Examples.scenario("tavor-mtu"), "revisions.tavor-mtu=before");
        assertThat(first(large, "mtu").where()).isEqualTo("node0");
        assertThat(first(large, "mtu").workloads()).containsExactly("to-tavor");
    }

    @Test
    void aLongCableStarvesItsLinkOfCredits() {
        RunResult result = Runs.finished(Runs.ideal(STAR, WRITE, "node0", "node1"), "fabric.link_delay=10us");
        assertThat(first(result, "link").message()).contains("vl_buffer");
    }

    @Test
    void aDeadlockIsNamedAsACreditLoop() {
        RunResult result = Runs.run(Runs.scenario("""
                fabric.generate = "ring:switches=8"
                hosts.device = "ideal"
                opensm.head_of_queue_lifetime = 8
                [[workload]]
                pattern = "all-to-all"
                size = "1MiB"
                """));
        assertThat(first(result, "credit-loop").message()).contains("updn");
        assertThat(result.findings().get(1).message()).contains("head-of-queue");
    }

    @Test
    void aBadCableComesFirst() {
        RunResult result = Runs.finished(with(
                Runs.ideal(STAR, WRITE, "node0", "node1"),
                "[[fault]]\nlink = 'node1'\naction = 'corrupt'\nshare = 0.005"));
        assertThat(first(result, "link").where()).endsWith("-> node1[1]");
        assertThat(first(result, "link").message()).contains("corrupted");
    }

    @Test
    void aFailedSpineIsTiedToThoseWhoWereRoutedOverIt() {
        RunResult result = Runs.finished(Runs.scenario("""
                fabric.generate = "fat-tree:k=4,levels=2"
                [[fault]]
                switch = "spine0"
                at = "100us"
                [[workload]]
                name = "hit"
                command = "ib_write_bw -n 100"
                from = "node0"
                to = "node2"
                [[workload]]
                name = "spared"
                command = "ib_write_bw -n 100"
                from = "node5"
                to = "node7"
                """));
        assertThat(first(result, "link").where()).contains("spine0");
        assertThat(result.findings())
                .extracting(RunFinding::workloads)
                .containsExactly(List.of("hit"), List.of("spared"));
    }

    @Test
    void moderationOfIpoibIsNamedUntilItsAdviceIsTaken() {
        Scenario scenario =
                Runs.ideal(STAR, "iperf3 -t 0.05 -w 64K", "node0", "node1").with("hosts.device=connectx-5");
        RunFinding adaptive = first(Runs.finished(scenario), "moderation");
        assertThat(adaptive.where()).matches("node[01] ib0");
        assertThat(adaptive.message()).contains("net_dim", "hosts.ipoib.rx_usecs = 0");
        Scenario ping = scenario.with("workload.w.command=ping -c 3");
        assertThat(first(Runs.finished(ping, "hosts.ipoib.rx_usecs=200", "hosts.ipoib.rx_frames=64"), "moderation")
                        .message())
                .contains("each interrupt for 200 us", "lower hosts.ipoib.rx_usecs");
        assertThat(Runs.finished(scenario, "hosts.ipoib.rx_usecs=0").findings())
                .extracting(RunFinding::kind)
                .doesNotContain(FindingKind.MODERATION);
        assertThat(Runs.finished(scenario, "workload.w.option.b=5G").findings()).noneMatch(RunFinding::isWarning);
    }

    @Test
    void moderationIsNamedWhenItHoldsALoneRequest() {
        Scenario scenario = Runs.ideal(
                        STAR,
                        "fio --name=r --direct=1 --rw=randread --bs=4k --iodepth=1 --number_ios=300",
                        "node0",
                        "node1")
                .with("hosts.device=connectx-5");
        RunResult held =
                Runs.finished(scenario, "hosts.cq.moderation=fixed", "hosts.cq.count=16", "hosts.cq.period_us=32");
        assertThat(first(held, "moderation").where()).matches("node[01].* vector\\d+");
        assertThat(Runs.finished(scenario, "hosts.cq.moderation=off").findings())
                .noneMatch(RunFinding::isWarning);
    }

    @Test
    void aSmallReceiveRingIsNamedAtTheServer() {
        RunResult result = Runs.finished(
                Examples.scenario("ipoib-queues"), "revisions.ipoib-queues=before", "workload.gather.option.i=10");
        assertThat(first(result, "recv-ring").where()).isEqualTo("node0 ib0");
    }

    @Test
    void aSendRingIsNamedWhenItCannotCoverTheRoundTrip() {
        RunResult result = Runs.finished(
                Runs.ideal(STAR, "iperf3 -u -b 0 -l 1K -n 4M -w 4M", "node2", "node1"),
                "hosts.device=connectx-5",
                "hosts.ipoib.mode=connected",
                "fabric.link_delay=500us",
                "fabric.vl_buffer=16MiB",
                "hosts.ib_ipoib.send_queue_size=128");
        assertThat(first(result, "send-ring").where()).isEqualTo("node2 ib0");
    }

    @Test
    void aHostThatCannotJoinIsNamed() {
        RunResult result = Runs.run(with(
                Runs.ideal(STAR, "ping -c 1", "node0", "node3"), "[[fabric.port]]\nname = 'node3'\nlink = '1xSDR'"));
        assertThat(first(result, "ipoib-join").where()).isEqualTo("node3 ib0");
    }

    @Test
    void tooFewPioCreditsAreNamedAtTheSender() {
        RunResult result = Runs.finished(Runs.scenario("""
                fabric.generate = "star:hosts=2"
                hosts = {device = "omni-path-100", cores = 144}
                revisions.pio-credits = "before"
                [[workload]]
                command = "osu_bw -m 4096:4096 -i 10 -x 1"
                """));
        assertThat(first(result, "pio-credits").where()).startsWith("node0 user");
    }

    @Test
    void anEngineThatASlowDestinationBlocksIsNamedAtTheSender(@TempDir Path folder) throws IOException {
        StringBuilder sends = new StringBuilder("num_ranks 4\nrank 0 {\n");
        StringBuilder receives = new StringBuilder("}\n");
        for (int rank = 1; rank <= 3; rank++) {
            receives.append("rank " + rank + " {\n" + "recv 60000b from 0 tag 0\n".repeat(20) + "}\n");
        }
        sends.append("send 60000b to 1 tag 0\nsend 60000b to 2 tag 0\nsend 60000b to 3 tag 0\n".repeat(20));
        Path goal = Files.writeString(folder.resolve("fan.goal"), sends.append(receives));
        Scenario fan = Examples.scenario("sdma-dlid")
                .with("hosts.hfi1.num_vls=1")
                .without("workload")
                .withWorkload("fan", Map.of("goal", goal.toString()), Origin.NONE);
        RunResult result = Runs.finished(fan, "revisions.sdma-dlid=before");

        assertThat(first(result, "sdma-engine").where()).startsWith("node0 sdma");
        assertThat(result.findings().get(1).where()).isEqualTo("node1");
    }

    @Test
    void aScheduleIsNotToldToRunOneOfItsRows(@TempDir Path folder) throws IOException {
        Path goal = Files.writeString(
                folder.resolve("a.goal"), "num_ranks 2\nrank 0 {\nsend 8b to 1\n}\nrank 1 {\nrecv 8b from 0\n}\n");
        RunResult result = Runs.finished(Runs.scenario("[[workload]]\ngoal = '%s'", goal));
        assertThat(result.findings().get(0).message()).contains("too little in flight");
    }

    @Test
    void theWaitForLateDatagramsDoesNotHideAFullLink() {
        RunResult result = Runs.finished(Runs.ideal(STAR, "ib_send_bw -c UD -s 4096 -n 500", "node0", "node1"));
        assertThat(result.findings()).extracting(RunFinding::kind).containsExactly(FindingKind.LINK);
        assertThat(result.findings().get(0).share()).isGreaterThan(0.97);
    }

    @Test
    void linksThatAreSlowByDesignAreNamedWithoutAWordOfTheirCables() {
        String slowHalf = IntStream.rangeClosed(1, 8)
                .mapToObj(host -> "[[fabric.port]]\nname = 'node" + host + "'\nlink = '4xFDR'\n")
                .collect(Collectors.joining());
        RunResult result = Runs.finished(with(Runs.ideal("star:hosts=10", WRITE, "node0", "node1"), slowHalf));
        assertThat(first(result, "link").where()).endsWith("-> node1[1]");
        assertThat(first(result, "link").message()).contains("by design").doesNotContain("cable");
    }

    @Test
    void loopbackIsLimitedByThePortAndNotByTheSlot() {
        RunResult result =
                Runs.finished(Runs.ideal(STAR, "ib_write_bw -n 300", "node0", "node0"), "hosts.device=connectx-5");
        assertThat(result.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.isWarning()).isFalse();
            assertThat(finding.message()).contains("port's rate of 4xEDR");
        });
    }

    @Test
    void aSlotThatKeepsUpWithItsFullLinkLimitsNoBystander() {
        RunResult result = Runs.finished(with(
                Runs.ideal(STAR, "ib_write_bw -n 300", "node[2-3]", "node0").with("hosts.device=connectx-5"),
                "[[workload]]\ncommand = 'ib_send_lat -n 50'\nfrom = 'node0'\nto = 'node1'\nstart = '100us'"));
        assertThat(first(result, "link").where()).endsWith("-> node0[1]");
        assertThat(result.findings()).noneMatch(finding -> finding.kind() == FindingKind.PCIE);
    }

    @Test
    void eachWorkloadIsJudgedOverItsOwnTime() {
        RunResult result = Runs.finished(Runs.scenario("""
                [[workload]]
                name = "early"
                command = "ib_write_bw -n 100"
                [[workload]]
                name = "late"
                command = "ib_write_bw -n 100"
                start = "50ms"
                [[workload]]
                name = "small"
                command = "ib_write_bw -s 8 -n 5000"
                from = "node4"
                to = "node5"
                start = "20ms"
                """));
        assertThat(first(result, "cpu").workloads()).containsExactly("small");
        assertThat(result.findings().get(1).isWarning()).isFalse();
        assertThat(result.findings().get(1).workloads()).containsExactlyInAnyOrder("early", "late");
    }

    private static Scenario with(Scenario scenario, String table) {
        return Scenario.parse(scenario.toToml() + "\n" + table, "test.toml");
    }

    private static RunFinding first(RunResult result, String kind) {
        assertThat(result.findings()).isNotEmpty();
        RunFinding first = result.findings().get(0);
        assertThat(first.kind()).as("%s", result.findings()).hasToString(kind);
        assertThat(first.isWarning()).as("%s", first).isTrue();
        return first;
    }
}
