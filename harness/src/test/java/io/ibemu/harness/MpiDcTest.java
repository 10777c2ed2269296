package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.results.RunResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When MPI takes DC, and what that costs. */
class MpiDcTest {
    private static final String PING = " osu_latency -m 200:200 -i 5 -x 0";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "connectx-5|60|''|rc",
                "connectx-5|62|''|dc",
                "connectx-5|62|UCX_NUM_EPS=2|rc",
                "connectx-5|4|UCX_NUM_EPS=61|dc",
                "connectx-5|62|UCX_TLS=^dc|rc",
                "connectx-3|62|''|rc"
            })
    void aLargeJobTakesDcWhereItsAdaptersHaveIt(String device, int ranks, String variables, String transport) {
        String job = " mpirun -np " + ranks + " osu_mbw_mr -m 8:8 -W 4 -i 1 -x 0";
        String[] hosts = {"hosts.device=" + device, "hosts.cores=32"};
        assertThat(run(variables + job, hosts).digest())
                .isEqualTo(run("UCX_TLS=sm," + transport + job, hosts).digest());
    }

    @Test
    void theAddressLeavesLessRoomForInlineData() {
        String[] slowMemory = {"hosts.profile.pcie.read_latency=100us"};
        assertThat(latencyNs(run("UCX_TLS=rc" + PING, slowMemory))).isLessThan(2000);
        assertThat(latencyNs(run("UCX_TLS=dc" + PING, slowMemory))).isCloseTo(101_000, withinPercentage(2));
    }

    /** A small request over DC is two lines, where over RC it is one. */
    @ParameterizedTest
    @CsvSource({"rc,1", "dc,2"})
    void eachLineOfARequestCrossesPcie(String transport, int lines) {
        RunResult result = run(
                "UCX_TLS=" + transport + " osu_bw -m 8:8 -W 64 -i 4 -x 1",
                "hosts.profile.pcie.rate=100Mb/s",
                "hosts.profile.pcie.tlp_overhead_bytes=0");
        assertThat(gbps(result)).isCloseTo(0.1 * 8 / (64 * lines), withinPercentage(8));
    }

    @Test
    void onlyARankWithMorePeersThanInitiatorsKeepsConnecting() {
        String job = " mpirun -np 4 osu_alltoall -m 4096:4096 -i 4 -x 2";
        String[] hosts = {"fabric.generate=star:hosts=4", "hosts.profile.adapter.connect_time=100us"};
        assertThat(latencyNs(run("UCX_TLS=dc UCX_DC_MLX5_NUM_DCI=3" + job, hosts)))
                .isLessThan(20_000);
        assertThat(latencyNs(run("UCX_TLS=dc UCX_DC_MLX5_NUM_DCI=1" + job, hosts)))
                .isGreaterThan(200_000);
    }

    @Test
    void onlyASendThatIsNotInlineTakesADescriptor() {
        String slow = "hosts.profile.mpi.descriptor=100us";
        assertThat(latencyNs(run("osu_latency -m 128:128 -i 5", slow))).isLessThan(2000);
        assertThat(latencyNs(run("osu_latency -m 256:256 -i 5", slow))).isCloseTo(101_500, withinPercentage(2));
    }

    @Test
    void anAdapterThatKeepsConnectingSaysSo() {
        RunResult result = run(
                "UCX_TLS=dc UCX_DC_MLX5_NUM_DCI=1 mpirun -np 4 osu_alltoall -m 512:512 -i 4 -x 0",
                "fabric.generate=star:hosts=4",
                "hosts.profile.adapter.connect_time=100us");
        assertThat(result.findings().get(0).message()).contains("DC initiators", "UCX_TLS=rc");
    }

    @Test
    void aLinkThatWorkRequestsFillAsksForLargerMessages() {
        RunResult result = run("UCX_TLS=dc osu_bw -m 8:8 -i 4 -x 1", "hosts.profile.pcie.rate=1Gb/s");
        assertThat(result.findings().get(0).message()).contains("work requests", "larger messages");
    }

    @Test
    void theVariablesOfDcDoNothingWhereNoAdapterHasIt() {
        String job = "UCX_NUM_EPS=100 osu_bw -m 8192:8192 -i 1 -x 0";
        assertThat(gbps(run("UCX_DC_MLX5_PATH_MTU=512 " + job, "hosts.device=connectx-3")))
                .isEqualTo(gbps(run(job, "hosts.device=connectx-3")));
    }

    @Test
    void aPeerWithoutDcIsReachedOverRc() {
        RunResult result = Runs.finished(Runs.scenario("""
                fabric = { generate = "star:hosts=2" }
                hosts = { device = "connectx-5", profile.adapter.connect_time = "1ms" }
                group = [{ on = "node1", device = "connectx-3" }]
                workload = [{ command = "UCX_NUM_EPS=100 osu_latency -m 8:8 -i 1 -x 0" }]
                """));
        assertThat(result.simulatedNs()).isLessThan(100_000);
    }

    @ParameterizedTest
    @CsvSource({"0x1003", "0x673c", "0x5a44"})
    void anOlderAdapterIsKnownByItsIdAlone(String id) {
        String slow = "hosts.profile.adapter.connect_time=1ms";
        RunResult result = run("UCX_NUM_EPS=100" + PING, "hosts.profile.adapter.device_id=" + id, slow);
        assertThat(result.simulatedNs()).isLessThan(100_000);
    }

    @ParameterizedTest
    @CsvSource({"TX_POLICY=rand, TX_POLICY=dcs_quota", "TM_ENABLE=y, TM_ENABLE=n"})
    void whatWouldChangeDcIsRefusedOnlyOverDc(String tuned, String usual) {
        assertThatThrownBy(() -> run("UCX_TLS=dc UCX_DC_MLX5_" + tuned + PING))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(tuned + " may change the result");
        assertThat(run("UCX_TLS=dc UCX_DC_MLX5_" + usual + PING).notes())
                .anyMatch(note -> note.contains("passed over"));
        assertThat(run("UCX_DC_MLX5_" + tuned + PING).notes()).anyMatch(note -> note.contains("passed over"));
    }

    private static RunResult run(String command, String... assignments) {
        return Runs.finished(Runs.scenario("""
                fabric = { generate = "star:hosts=2" }
                hosts = { device = "connectx-5", jitter = 0 }
                workload = [{ name = "w", command = "%s" }]
                """, command), assignments);
    }

    private static double gbps(RunResult result) {
        return Runs.row(result, 0).gbps();
    }

    private static double latencyNs(RunResult result) {
        return Runs.row(result, 0).latency().meanNs();
    }
}
