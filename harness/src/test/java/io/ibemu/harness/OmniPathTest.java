package io.ibemu.harness;

import static io.ibemu.harness.internal.results.findings.WholeRun.messages;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Scenarios on omni-path-100: planted bottlenecks, impossible settings, and the other stacks on top of hfi1. */
class OmniPathTest {
    private static final String PIO_STREAM = "osu_bw -m 4096:4096 -i 5";
    private static final String BULK = "osu_bw -m 4194304:4194304 -W 4 -x 1 -i 2";

    @Test
    void aFullRingIsNamedAndItsKnobLiftsIt() {
        String bulk = "osu_bw -m 1048576:1048576 -W 4 -i 2";
        String slowBus = "hosts.profile.pcie.rate=10Gb/s";
        assertThat(messages(with(pair(bulk), slowBus, "hosts.hfi1.sdma_descq_cnt=64"), FindingKind.SDMA_ENGINE))
                .singleElement()
                .asString()
                .contains("sdma_descq_cnt from 64");
        assertThat(messages(with(pair(bulk), slowBus), FindingKind.SDMA_ENGINE)).isEmpty();
    }

    @Test
    void aSharedEngineIsNamedWithTheKnobThatFits(@TempDir Path folder) throws IOException {
        String sends = "send 60000b to 1 tag 0\nsend 60000b to 2 tag 0\nsend 60000b to 3 tag 0\n".repeat(20);
        String receives = IntStream.rangeClosed(1, 3)
                .mapToObj(rank -> "rank " + rank + " {\n" + "recv 60000b from 0 tag 0\n".repeat(20) + "}\n")
                .collect(Collectors.joining());
        Path goal = Files.writeString(folder.resolve("fan.goal"), "num_ranks 4\nrank 0 {\n" + sends + "}\n" + receives);
        Scenario fan = Examples.scenario("sdma-dlid")
                .with("hosts.hfi1.num_vls=1")
                .without("workload")
                .withWorkload("fan", Map.of("goal", goal.toString()), Origin.NONE);
        assertThat(messages(with(fan, "revisions.sdma-dlid=before"), FindingKind.SDMA_ENGINE))
                .singleElement()
                .asString()
                .contains("hosts.sdma.selection");
        assertThat(messages(with(fan, "hosts.hfi1.num_vls=8"), FindingKind.SDMA_ENGINE))
                .singleElement()
                .asString()
                .contains("2 of the 16 engines", "num_vls");
        assertThat(messages(
                        with(fan, "revisions.sdma-dlid=before", "hosts.sdma.selection=dlid"), FindingKind.SDMA_ENGINE))
                .isEmpty();
    }

    @Test
    void tooManyRanksGetTheLimitAndTheLineThatLiftsIt() {
        String job = "mpirun -np 50 osu_allreduce -m 4:4 -i 1";
        assertThatThrownBy(() -> run(job, "hosts.cores=24", "workload.w.shared_contexts=false"))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("24 user contexts", "25 ranks", "'options hfi1 num_user_contexts=25'");
        assertThat(run(job, "hosts.cores=24").notes()).anyMatch(note -> note.contains("ranks share contexts"));
        assertThat(run(job, "hosts.cores=24", "workload.w.shared_contexts=false", "hosts.hfi1.num_user_contexts=25")
                        .notes())
                .noneMatch(note -> note.contains("ranks share contexts"));
    }

    @Test
    void aJobFreesItsContextsAsItEnds() {
        Scenario jobs = Runs.scenario("""
                fabric.generate = "star:hosts=2"
                hosts = { device = "omni-path-100", cores = 4 }
                workload = [
                  { name = "first", command = "mpirun -np 8 osu_allreduce -m 8:8 -i 5" },
                  { name = "second", command = "%s", start = "10ms" }]
                """, PIO_STREAM);
        assertThat(Runs.row(Runs.finished(jobs), 1).gbps())
                .isCloseTo(gbps(run(PIO_STREAM, "hosts.cores=4")), withinPercentage(3));
        assertThat(Runs.run(jobs, "workload.second.start=1us")
                        .workloads()
                        .get(1)
                        .error())
                .contains("EBUSY", "others hold 4");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1|-x PSM2_SHAREDCONTEXTS=0|4|5 ranks with sharing off",
                "2|-x PSM2_SHAREDCONTEXTS=no|8|node0 has 8 user contexts",
                "2|-x PSM2_SHAREDCONTEXTS=0 -x HFI_UNIT=1|4|node0:2 has 4 user contexts",
                "2|-x PSM2_SHAREDCONTEXTS=0 -x PSM2_MULTIRAIL=1|4|node0:1 has 4 user contexts",
                "1|--mca mtl ofi|2|--mca btl ^ofi",
                "1|--mca mtl ofi --mca btl ^ofi|4|with sharing off",
                "1|-x PSM2_RANKS_PER_CONTEXT=2|8|num_user_contexts=5",
                "1|-x PSM2_MAX_CONTEXTS_PER_JOB=1|8|raise PSM2_MAX_CONTEXTS_PER_JOB"
            })
    void variablesDecideHowManyRanksAHostHolds(int adapters, String options, int most, String refusal) {
        IntFunction<RunResult> job = ranks -> run(
                "mpirun -np " + 2 * ranks + " --map-by ppr:" + ranks + ":node " + options
                        + " osu_allreduce -m 8:8 -i 1",
                "fabric.generate=star:hosts=2,adapters=" + adapters,
                "hosts.hfi1.num_user_contexts=4");
        assertThat(job.apply(most).failed()).isFalse();
        assertThatThrownBy(() -> job.apply(most + 1))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(refusal);
    }

    /** On hosts whose cores cost nothing, so that the links bind. */
    @ParameterizedTest
    @CsvSource({
        "-np 2,osu_bw,1",
        "-np 2 -x PSM2_MULTIRAIL=1,osu_bw,2",
        "-np 2 -x PSM2_MULTIRAIL=1 -x PSM2_MULTIRAIL_MAP=1:1,osu_bw,1",
        "-np 4 --map-by ppr:2:node,osu_mbw_mr,2",
        "-np 4 --map-by ppr:2:node -x HFI_UNIT=0,osu_mbw_mr,1",
        "-np 4 --map-by ppr:2:node -x HFI_SELECTION_ALG=Packed,osu_mbw_mr,1"
    })
    void ranksAndWindowsSpreadOverUnits(String options, String benchmark, int links) {
        RunResult result = run(
                "mpirun " + options + " " + benchmark + " -m 1048576:1048576 -W 4 -i 2 -x 0",
                "fabric.generate=star:hosts=2,adapters=2",
                "hosts.profile.profile.ideal=true");
        assertThat(gbps(result)).isCloseTo(links * 98, withinPercentage(5));
    }

    @ParameterizedTest
    @CsvSource({
        "PSM2_MQ_EAGER_SDMA_SZ=1000,4096,1",
        "PSM2_SDMA=2,64,1",
        "PSM2_SDMA=0,200000,0",
        "PSM2_MQ_RNDV_HFI_THRESH=100,8192,0",
        "PSM2_MQ_RNDV_HFI_THRESH=100,8193,2",
        "PSM2_MTU=4,40960,20",
        "PSM2_MQ_RNDV_HFI_WINDOW=4096,81920,20"
    })
    void variablesMoveTheThresholds(String variable, int bytes, int sdmaPackets) {
        RunResult result = run(variable + " osu_latency -i 1 -x 0 -m " + bytes + ":" + bytes);
        assertThat(counter(result, "sdma_packets")).isEqualTo(sdmaPackets);
    }

    @Test
    void ranksOfAHostMeetThroughTheAdapterWithoutSharedMemory() {
        String job = " osu_latency -m 8:8 -i 10";
        String[] oneHost = {"workload.w.on=node0", "workload.w.ranks_per_host=2"};
        assertThat(counter(run("PSM2_DEVICES=self,hfi" + job, oneHost), "pio_packets"))
                .isPositive();
        assertThat(counter(run("PSM2_DEVICES=self,shm,hfi" + job, oneHost), "pio_packets"))
                .isZero();
    }

    @Test
    void maxMtuIsThePortsMtu() {
        String writes = "ib_write_bw -n 50";
        RunResult limited = run(writes, "hosts.hfi1.max_mtu=2048");
        assertThat(Runs.row(limited, 0).extras()).containsEntry("mtu_bytes", 2048.0);
        assertThat(gbps(limited)).isCloseTo(gbps(run(writes, "fabric.mtu_cap=2048")), withinPercentage(2));
    }

    @Test
    void aSettingThatWouldChangeVerbsIsRefusedForThemAlone() {
        String parameter = "rcv_intr_timeout=0";
        assertThat(run(PIO_STREAM, "hosts.hfi1." + parameter).digest())
                .isEqualTo(run(PIO_STREAM).digest());
        assertThatThrownBy(() -> run("ib_write_bw -s 262144 -n 5", "hosts.hfi1." + parameter))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(parameter, "interrupts");
    }

    @Test
    void onePairOfRanksFillsTheLink() {
        assertThat(gbps(run(BULK))).isBetween(95.0, 100.0);
    }

    /** A core that copies 2 GB/s is in the way of eager packets only. */
    @ParameterizedTest
    @CsvSource({"PSM2_TID=1,true", "PSM2_TID=0,false", "PSM2_MQ_RNDV_HFI_THRESH=8388608,false"})
    void expectedReceivesSpareTheReceiverItsCopy(String variable, boolean expected) {
        RunResult result = run(variable + " " + BULK, "hosts.profile.mpi.copy=2GB/s");
        assertThat(gbps(result)).isCloseTo(expected ? 98 : 16, withinPercentage(5));
        assertThat(counter(result, "tid_receives")).isEqualTo(expected ? 3 * 4 * 32 : 0);
    }

    /** Three messages of 4 MiB, which is 1,024 pages and 32 windows. */
    @ParameterizedTest
    @CsvSource({
        "hosts.profile.hfi1.contiguous_pages=512,32,0",
        "hosts.hfi1.num_user_contexts=16,1024,0",
        "hosts.hfi1.num_user_contexts=64,3072,2240",
        "hosts.hfi1.cache_size=1,3072,2816",
        "hosts.hfi1.cap_mask=0x4c49008cb9a,3072,0"
    })
    void aBufferIsRegisteredAgainOnlyIfItsEntriesCannotBeKept(String setting, int registered, int evicted) {
        RunResult result =
                run("osu_bw -m 4194304:4194304 -W 1 -x 0 -i 3", "hosts.profile.hfi1.contiguous_pages=1", setting);
        assertThat(counter(result, "tid_entries_registered")).isEqualTo(registered);
        assertThat(counter(result, "tid_entries_evicted")).isEqualTo(evicted);
    }

    @Test
    void oneFlowLeavesTheLinkIdleBetweenWindows() {
        assertThat(gbps(run(BULK, "hosts.profile.psm.windows=1"))).isLessThan(0.8 * gbps(run(BULK)));
    }

    @Test
    void aSenderPinsAgainOnlyWhatItsCacheCannotHold() {
        String slowPins = "hosts.profile.hfi1.pin_page=2us";
        assertThat(gbps(run("PSM2_TID=0 " + BULK, slowPins))).isGreaterThan(80);
        assertThat(gbps(run("PSM2_TID=0 " + BULK, slowPins, "hosts.hfi1.cache_size=1")))
                .isCloseTo(15, withinPercentage(10));
    }

    @ParameterizedTest
    @CsvSource({"write", "read"})
    void tidRdmaSparesVerbsTheirCopy(String operation) {
        String stream = "ib_" + operation + "_bw -s 1048576 -n 20";
        assertThat(gbps(run(stream, "hosts.hfi1.cap_mask=0x4c09a09cbba"))).isGreaterThan(2 * gbps(run(stream)));
        assertThat(run(stream, "hosts.hfi1.cap_mask=0x4c09008cbba").notes()).anyMatch(note -> note.contains("bit 16"));
    }

    @Test
    void aVlThatIsNotInOperationIsExplained() {
        assertThat(Runs.run(pair(PIO_STREAM), "workload.w.sl=3", "hosts.hfi1.num_vls=2")
                        .workloads()
                        .get(0)
                        .error())
                .contains("VL 3", "'options hfi1 num_vls=4'");
        assertThat(Runs.run(pair("HFI_SL=2 " + PIO_STREAM), "hosts.hfi1.num_vls=2")
                        .workloads()
                        .get(0)
                        .error())
                .contains("VL 2");
    }

    @Test
    void aPacketThatNoContextCanHoldIsRefused() {
        RunResult result =
                Runs.run(pair("ib_write_bw -R -s 65536 -n 5"), "hosts.cores=128", "hosts.hfi1.cap_mask=0x4c09008cb98");
        assertThat(result.failed()).isTrue();
        assertThat(result.notes()).anyMatch(note -> note.contains("cannot hold a packet of 8192 bytes"));
    }

    @Test
    void theSizeOfAMessagePicksItsPath() {
        assertThat(counter(run("osu_latency -m 34000:34000 -i 1 -x 0"), "sdma_packets"))
                .isZero();
        assertThat(counter(run("osu_latency -m 34001:34001 -i 1 -x 0"), "sdma_packets"))
                .isEqualTo(5);
    }

    @Test
    void aRankThatComputesLosesNothingToItsFullQueue(@TempDir Path folder) throws IOException {
        Path goal = Files.writeString(
                folder.resolve("late.goal"),
                "num_ranks 2\nrank 0 {\n" + "send 8b to 1 tag 0\n".repeat(3000) + "}\nrank 1 {\ncalc 5000000\n"
                        + "recv 8b from 0 tag 0\n".repeat(3000) + "}\n");
        RunResult result = Runs.finished(
                pair("").without("workload").withWorkload("late", Map.of("goal", goal.toString()), Origin.NONE));
        assertThat(counter(result, "rcv_queue_full")).isEqualTo(3000 - 2048);
        assertThat(Runs.row(result, 0).messages()).isEqualTo(3000);
    }

    @Test
    void moreReceiveContextsGiveVerbsMoreCores() {
        String writes = "ib_write_bw -s 65536 -n 50 -q 4";
        assertThat(gbps(run(writes, "hosts.hfi1.krcvqs=4"))).isGreaterThan(1.5 * gbps(run(writes)));
    }

    @Test
    void ipoibRunsBySdma() {
        RunResult result = run("iperf3 -n 4M");
        assertThat(counter(result, "sdma_bytes")).isGreaterThan(4 << 20);
        assertThat(gbps(result)).isBetween(1.0, 100.0);
    }

    @ParameterizedTest
    @CsvSource({
        "osu_bw -m 16000:16000, false",
        "osu_bw -m 16001:16001, true",
        "osu_latency -m 34000:34000, false",
        "osu_latency -m 34001:34001, true",
        "PSM2_MQ_EAGER_SDMA_SZ=40000 osu_bw -m 40000:40000, false",
        "PSM2_MQ_EAGER_SDMA_SZ=9000 osu_latency -m 9001:9001, true"
    })
    void sendsThatDoNotBlockTakeSdmaSooner(String command, boolean bySdma) {
        assertThat(counter(run(command + " -x 0 -i 1"), "sdma_packets") > 0).isEqualTo(bySdma);
    }

    @ParameterizedTest
    @CsvSource({"hosts.profile.hfi1.pio_block=16ns, 32", "hosts.profile.pcie.rate=19Gb/s, 12.8"})
    void coresShareTheHostsStoresAndEachBlockIsAPacketOnTheBus(String limit, double blockGbps) {
        RunResult result = run("mpirun -np 16 osu_mbw_mr -m 4096:4096 -x 0 -i 1", limit);
        assertThat(gbps(result)).isCloseTo(blockGbps * 64 / 65, withinPercentage(3));
    }

    @Test
    void blocksThatComeInTakeTimeFromTheStores() {
        RunResult result = run(
                "osu_bibw -m 4096:4096 -x 1 -i 8",
                "hosts.profile.hfi1.pio_block=16ns",
                "hosts.profile.hfi1.receive_block=16ns");
        assertThat(gbps(result)).isCloseTo(2 * 16.0 * 64 / 66, withinPercentage(6));
    }

    @ParameterizedTest
    @CsvSource({"64, false", "65, true"})
    void aSendThatIsNotInjectedWaitsForItsAcknowledgement(int bytes, boolean waits) {
        String swap = "osu_alltoall -x 2 -i 20 -m " + bytes + ":" + bytes;
        double nearNs = meanNs(run(swap));
        double farNs = meanNs(run(swap, "hosts.profile.hfi1.send_latency=10150ns"));
        assertThat(farNs - nearNs).isCloseTo(waits ? 20_000 : 10_000, withinPercentage(10));
    }

    @ParameterizedTest
    @CsvSource({
        "34000, osu_bw -m 34000:34000, false",
        "16000, osu_latency -m 16001:16001, true",
        "40000, osu_latency -m 40000:40000, false"
    })
    void oneKeySetsBothLimitsOfPio(int limit, String command, boolean bySdma) {
        RunResult result = run(command + " -x 0 -i 1", "hosts.profile.psm.pio_bytes=" + limit);
        assertThat(counter(result, "sdma_packets") > 0).isEqualTo(bySdma);
    }

    @Test
    void onlyTheProfileBringsTheEagerLimitBelowOnePacket() {
        String ping = "osu_latency -m 2048:2048 -x 0 -i 1";
        assertThat(counter(run(ping, "hosts.profile.psm.eager_bytes=1024"), "tid_receives"))
                .isEqualTo(1);
        assertThat(counter(run("PSM2_MQ_RNDV_HFI_THRESH=1024 " + ping), "tid_receives"))
                .isZero();
    }

    /** Both ranks compute for 5 ms, one after its send and the other before its receive. */
    @Test
    void aScheduledSendOfOnePacketDoesNotWaitForAReceiverThatComputes(@TempDir Path folder) throws IOException {
        Path goal = Files.writeString(folder.resolve("overlap.goal"), """
                num_ranks 2
                rank 0 {
                  out: send 4096b to 1
                  work: calc 5000000
                  work requires out
                }
                rank 1 {
                  work: calc 5000000
                  in: recv 4096b from 0
                  in requires work
                }
                """);
        RunResult result = Runs.finished(
                pair("").without("workload").withWorkload("w", Map.of("goal", goal.toString()), Origin.NONE));
        assertThat((double) result.simulatedNs()).isCloseTo(5e6, withinPercentage(10));
    }

    @Test
    void theLimitOfTheHostsStoresIsFoundAndItsAdviceHelps() {
        String pairs = "mpirun -np 16 osu_mbw_mr -m 4096:4096 -x 0 -i 2";
        RunResult byPio = run(pairs);
        assertThat(byPio.findings().get(0).message()).contains("PIO stores", "PSM2_MQ_EAGER_SDMA_SZ");
        assertThat(gbps(byPio)).isLessThan(74);
        assertThat(gbps(run("PSM2_MQ_EAGER_SDMA_SZ=1000 " + pairs))).isGreaterThan(92);
    }

    @Test
    void coresThatWaitForTheIommuAreNotToldToSpread() {
        RunResult result = run(
                "mpirun -np 16 osu_mbw_mr -m 262144:262144 -W 4 -x 1 -i 2",
                "hosts.profile.hfi1.iommu_map=630ns",
                "hosts.profile.hfi1.iommu_lock=400ns");
        assertThat(result.findings().get(0).message()).contains("IOMMU's lock").doesNotContain("spread");
    }

    private static double meanNs(RunResult result) {
        return Objects.requireNonNull(result.workloads().get(0).rows().get(0).latency())
                .meanNs();
    }

    private static Scenario pair(String command) {
        return Runs.scenario("""
                fabric.generate = "star:hosts=2"
                hosts.device = "omni-path-100"
                workload = [{ name = "w", command = "%s" }]
                """, command);
    }

    private static RunResult run(String command, String... assignments) {
        return Runs.finished(pair(command), assignments);
    }

    private static double gbps(RunResult result) {
        return Runs.row(result, 0).gbps();
    }

    private static Scenario with(Scenario scenario, String... assignments) {
        for (String assignment : assignments) {
            scenario = scenario.with(assignment);
        }
        return scenario;
    }

    private static long counter(RunResult result, String name) {
        return result.counters().stream()
                .filter(each -> each.name().equals(name))
                .mapToLong(RunResult.Counter::value)
                .max()
                .orElse(0);
    }
}
