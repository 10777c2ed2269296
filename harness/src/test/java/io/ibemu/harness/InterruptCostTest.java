package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunResult;
import org.junit.jupiter.api.Test;

/** What interrupts cost an adapter and its PCIe link, under NVMe-oF with cores to spare. */
class InterruptCostTest {
    private static final String OFF = "hosts.cq.moderation=off";
    private static final String FIXED = "hosts.cq.moderation=fixed";

    @Test
    void interruptsCrowdDataOffPcieUntilTheyAreModerated() {
        RunResult off = reads(32, OFF);
        assertThat(iops(reads(32, FIXED)) / iops(off)).isBetween(1.4, 1.7);
        assertThat(off.findings().get(0).kind()).isEqualTo(FindingKind.PCIE);
        assertThat(off.findings().get(0).message()).contains("interrupts took", "moderation");
    }

    @Test
    void aFullPcieLinkGetsOnlyAdviceThatItsHostCanStillFollow() {
        String slow = "hosts.profile.pcie.interrupt_stall=2us";

        assertThat(pcieAdvice(reads(32, FIXED, slow))).contains("a larger hosts.cq.count");
        assertThat(pcieAdvice(reads(32, slow, "hosts.profile.adapter.cq_moderation=false")))
                .contains("fewer queues")
                .doesNotContain("hosts.cq");
    }

    private static String pcieAdvice(RunResult result) {
        return result.findings().stream()
                .filter(finding -> finding.kind() == FindingKind.PCIE)
                .findFirst()
                .orElseThrow()
                .message();
    }

    @Test
    void withoutTheStallModerationGainsNothing() {
        String free = "hosts.profile.pcie.interrupt_stall=0";
        assertThat(iops(reads(32, FIXED, free))).isCloseTo(iops(reads(32, OFF, free)), withinPercentage(4));
    }

    /** At depth 1, each read has an event for its capsule and one for its response. */
    @Test
    void anAdapterRaisesOneEventAtATime() {
        RunResult result = reads(1, OFF, "hosts.profile.adapter.event_time=1us");
        assertThat(iops(result) * Runs.row(result, 0).extras().get("host_irq_per_io"))
                .isCloseTo(1e6, withinPercentage(2));
        assertThat(result.findings().get(0).kind()).isEqualTo(FindingKind.MODERATION);
    }

    @Test
    void aQueueThatIsPolledPaysForNoInterrupt() {
        assertThat(iopsWithSlowEventsAtTheHost("--hipri", "5us"))
                .isEqualTo(iopsWithSlowEventsAtTheHost("--hipri", "0"));
        assertThat(iopsWithSlowEventsAtTheHost("", "5us")).isLessThan(iopsWithSlowEventsAtTheHost("", "0"));
    }

    /** The adapter raises 25,000 interrupts a second, and a read at depth 1 needs an event of its own CQ. */
    @Test
    void theCqsOfOneVectorShareAnInterrupt() {
        RunResult result = Runs.finished(Runs.scenario("""
                fabric.generate = "star:hosts=2"
                hosts.device = "ideal"
                revisions.cq-moderation = "before"
                group = [{on = "node0", profile.adapter.event_time = "40us"}]
                %s
                """, """
                [[workload]]
                command = "fio --name=t --direct=1 --rw=randread --number_ios=100 --cpus_allowed=0"
                from = "node0"
                to = "node1"
                """.repeat(3)));
        assertThat(result.workloads())
                .hasSize(3)
                .allSatisfy(workload ->
                        assertThat(FioTest.iops(workload.rows().get(0))).isCloseTo(25_000, withinPercentage(5)));
    }

    private static double iopsWithSlowEventsAtTheHost(String options, String eventTime) {
        return iops(Runs.finished(Runs.scenario("""
                fabric.generate = "star:hosts=2"
                hosts.device = "ideal"
                group = [{on = "node0", profile.adapter.event_time = "%s"}]
                [[workload]]
                command = "fio --name=t --ioengine=io_uring --direct=1 --rw=randread --number_ios=200 %s"
                """, eventTime, options)));
    }

    private static RunResult reads(int depth, String... assignments) {
        return Runs.finished(
                FioTest.command(
                        "fio --name=t --ioengine=libaio --direct=1 --rw=randread --bs=4k --numjobs=32 --time_based"
                                + " --ramp_time=1ms --runtime=5ms --iodepth=" + depth),
                assignments);
    }

    private static double iops(RunResult result) {
        return FioTest.iops(Runs.row(result, 0));
    }
}
