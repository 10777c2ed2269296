package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How MPI uses InfiniBand hosts with several adapters, and what its variables do. */
class MpiRailsTest {
    private static final String STREAM = " osu_bw -m 4194304:4194304 -W 2 -i 1 -x 0";
    private static final String PING = " osu_latency -m 8:8 -i 20";
    private static final double EDR_GBPS = 98.5;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|2",
                "UCX_MAX_RNDV_RAILS=1|1",
                "UCX_MAX_RNDV_RAILS=8|4",
                "UCX_MAX_RNDV_RAILS=4 UCX_RNDV_SCHEME=put_zcopy|4",
                "UCX_NET_DEVICES=mlx5_2:1|1",
                "UCX_NET_DEVICES=mlx5_[1-3]:1,eth0 UCX_MAX_RNDV_RAILS=4|3",
                "UCX_NET_DEVICES=^mlx5_0 UCX_MAX_RNDV_RAILS=4|3",
                "UCX_MIN_RNDV_CHUNK_SIZE=4M|1",
                "UCX_RNDV_THRESH=inf|1",
                "OMPI_MCA_btl=openib,vader,self|4",
                "OMPI_MCA_btl_openib_if_include=mlx5_1:1,mlx5_3|2",
                "MV2_IBA_HCA=mlx5_0:mlx5_1|1",
                "MV2_NUM_HCAS=3|3",
                "FI_PROVIDER=verbs|1",
                "I_MPI_FABRICS=shm:ofa|1",
                "OMPI_MCA_pml=ob1 OMPI_MCA_btl=^tcp|4"
            })
    void aLargeMessageIsStripedOverRails(String variables, int links) {
        assertThat(gbps(run(variables + STREAM))).isCloseTo(links * EDR_GBPS, withinPercentage(5));
    }

    @Test
    void aHostsRanksSpreadOverItsAdaptersUnlessOneIsNamed() {
        String job = "UCX_MAX_RNDV_RAILS=1 osu_mbw_mr -m 262144:262144 -W 4 -i 2 -x 0";
        String ranks = "workload.w.ranks_per_host=8";
        assertThat(gbps(run(job, ranks))).isCloseTo(4 * EDR_GBPS, withinPercentage(5));
        assertThat(gbps(run(job, ranks, "workload.w.on=node0,node1:2"))).isCloseTo(EDR_GBPS, withinPercentage(5));
    }

    /** A lane that is more than four times slower than the best is left out. A second subnet must be left out by name. */
    @ParameterizedTest
    @CsvSource({"4xFDR,s1,2,152", "4xFDR,s1,1,98.5", "4xDDR,s1,2,98.5", "4xEDR,s2,2,98.5"})
    void theFastestLanesComeFirstAndStripesGoByBandwidth(String firstRate, String itsSwitch, int rails, double gbps)
            throws IOException {
        String first = "[1] \"a mlx5_0\"[1] # RATE\n[2] \"b mlx5_0\"[1] # RATE\n".replace("RATE", firstRate);
        StringBuilder text = new StringBuilder(
                        "Switch 8 \"s1\"\n[3] \"a mlx5_1\"[1] # 4xEDR\n[4] \"b mlx5_1\"[1] # 4xEDR\n")
                .append(itsSwitch.equals("s1") ? first : "[5] \"c\"[1] # 4xEDR\n\nSwitch 8 \"s2\"\n" + first)
                .append(itsSwitch.equals("s1") ? "" : "\nHca 1 \"c\"\n[1] \"s1\"[5] # 4xEDR\n");
        for (int port = 1; port <= 4; port++) {
            text.append("\nHca 1 \"" + (port % 2 == 1 ? "a" : "b") + (port <= 2 ? " mlx5_0" : " mlx5_1") + "\"\n[1] \""
                    + (port <= 2 ? itsSwitch : "s1") + "\"[" + port + "] # " + (port <= 2 ? firstRate : "4xEDR")
                    + "\n");
        }
        Scenario scenario = hosts("UCX_MAX_RNDV_RAILS=" + rails + STREAM)
                .without("fabric")
                .with("fabric.topology=" + Files.writeString(folder.resolve("two.net"), text))
                .with("workload.w.on=a,b");
        if (!itsSwitch.equals("s1")) {
            assertThatThrownBy(() -> Runs.run(scenario)).hasMessageContainingAll("another subnet", "UCX_NET_DEVICES");
        }
        String devices = itsSwitch.equals("s1") ? "all" : "mlx5_0:1";
        String named = "workload.w.command=UCX_NET_DEVICES=" + devices + " UCX_MAX_RNDV_RAILS=" + rails + STREAM;
        assertThat(gbps(Runs.finished(scenario, named))).isCloseTo(gbps, withinPercentage(3));
    }

    @Test
    void theThresholdIsTheFirstSizeOfARendezvous() {
        String ping = " osu_latency -m 1024:1024 -i 20";
        String usual = run(ping).digest();
        assertThat(run("UCX_RNDV_THRESH=1025" + ping).digest()).isEqualTo(usual);
        assertThat(run("UCX_RNDV_THRESH=intra:1k" + ping).digest()).isEqualTo(usual);
        assertThat(latencyNs(run("UCX_RNDV_THRESH=intra:1M,inter:1KB" + ping))).isGreaterThan(2 * latencyNs(run(ping)));
    }

    /** Its segments are copied out while others are on the wire, and flow control spares it any wait for a receive. */
    @Test
    void aLongEagerMessageTakesTheTimeOfItsSlowestStage() {
        RunResult result = run(
                "UCX_RNDV_THRESH=inf osu_latency -m 33554432:33554432 -i 1 -x 0",
                "hosts.device=connectx-6",
                "hosts.profile.mpi.copy=40Gb/s");
        assertThat(latencyNs(result)).isCloseTo(8.0 * (32 << 20) / 40, withinPercentage(8));
    }

    /** Each rank copies what it receives, and then also what it sends. */
    @Test
    void segmentsBelowTheZeroCopyThresholdAreCopiedByTheSender() {
        String job = "UCX_RNDV_THRESH=128k osu_bibw -m 65536:65536 -W 8 -i 5";
        String slowCopies = "hosts.profile.mpi.copy=20Gb/s";
        assertThat(gbps(run(job, slowCopies))).isCloseTo(40, withinPercentage(15));
        assertThat(gbps(run("UCX_ZCOPY_THRESH=128k " + job, slowCopies))).isCloseTo(20, withinPercentage(15));
    }

    @ParameterizedTest
    @CsvSource({"'',1024,2", "'',512,1", "UCX_ZCOPY_THRESH=inf,1024,1", "MV2_NUM_HCAS=1,1024,1"})
    void ucxSendsAWindowOfLargerEagerMessagesWithoutACopy(String variables, int bytes, double gbps) {
        String job = variables + " osu_bibw -i 5 -m " + bytes + ":" + bytes;
        assertThat(gbps(run(job, "hosts.profile.mpi.copy=1Gb/s", "hosts.profile.mpi.zero_copy_bytes=1024")))
                .isCloseTo(gbps, withinPercentage(10));
    }

    @Test
    void aBlockingSendIsCopiedAtBothEnds() {
        RunResult result = run(
                "osu_latency -m 8192:8192 -i 5",
                "hosts.profile.mpi.copy=1Gb/s",
                "hosts.profile.mpi.zero_copy_bytes=1024");
        assertThat(latencyNs(result)).isCloseTo(2 * 8.0 * 8192, withinPercentage(5));
    }

    @Test
    void withoutSharedMemoryRanksOfAHostMeetThroughItsAdapters() {
        String[] oneHost = {"workload.w.on=node0", "workload.w.ranks_per_host=2"};
        assertThat(run("UCX_TLS=rc,self" + PING, oneHost).totals().dataPacketsDelivered())
                .isPositive();
        assertThat(run("I_MPI_FABRICS=ofi FI_PROVIDER=verbs" + PING, oneHost)
                        .totals()
                        .dataPacketsDelivered())
                .isPositive();
        assertThat(run("UCX_TLS=sm,self" + PING, oneHost).totals().dataPacketsDelivered())
                .isZero();
        assertThat(run("UCX_TLS=rc UCX_NET_DEVICES=mlx5_0:1" + PING, oneHost).failed())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"UCX_IB_SL=3,sl=3", "UCX_IB_SL=1 UCX_RC_MLX5_SL=3,sl=3", "UCX_IB_PATH_MTU=1024,mtu=1024"})
    void aVariableActsAsItsKey(String variables, String key) {
        assertThat(run(variables + STREAM).counters())
                .isEqualTo(run(STREAM, "workload.w." + key).counters());
    }

    @Test
    void aJobRunsInThePartitionOfWhichItsPortsAreFullMembersUnlessOneIsNamed() throws IOException {
        Path file = Files.writeString(
                folder.resolve("partitions.conf"), "Default=0x7fff: ALL=limited, SELF=full;\njobs=0x12: ALL=full;\n");
        String partitions = "opensm.partition_config_file=" + file;
        // Only the subnet manager's port, the first of node0, is a full member of the default partition.
        assertThat(run(PING, partitions, "workload.w.on=node0:2,node1").failed())
                .isFalse();
        assertThat(Runs.run(hosts(PING), partitions).workloads().get(0).error()).contains("different partitions");
        assertThat(run("UCX_IB_PKEY=0x12" + PING, partitions).failed()).isFalse();
        assertThat(Runs.run(hosts("UCX_IB_PKEY=0x13" + PING), partitions)
                        .workloads()
                        .get(0)
                        .error())
                .contains("not in the partition 0x13");
    }

    @Test
    void noPathRecordSetsTheMtu() {
        assertThat(run(STREAM, "hosts.device=tavor", "opensm.enable_quirks=true")
                        .digest())
                .isEqualTo(run(STREAM, "hosts.device=tavor").digest());
        assertThat(run(STREAM, "hosts.device=connectx-3").digest())
                .isEqualTo(run(STREAM, "hosts.device=connectx-3", "workload.w.mtu=2048")
                        .digest());
    }

    @ParameterizedTest
    @CsvSource({
        "'',8,18",
        "UCX_RC_TIMEOUT=16ms,8,12",
        "UCX_RC_TIMEOUT=1m UCX_RC_MLX5_TIMEOUT=260000us,8,16",
        "UCX_RC_VERBS_RETRY_COUNT=1,2,18",
        "OMPI_MCA_btl_openib_ib_retry_count=2,3,20",
        "MV2_DEFAULT_TIME_OUT=10,8,10"
    })
    void aDeadLinkEndsTheJobAfterItsTimeOuts(String variables, int tries, int exponent) {
        RunResult result = Runs.run(Runs.scenario("""
                        fabric.generate = "star:hosts=2"
                        fault = [{ link = "node1", at = "5us" }]
                        workload = [{ command = "%s" }]
                        """, variables + PING));
        assertThat(result.workloads().get(0).error()).contains("retry");
        assertThat((double) result.simulatedNs()).isCloseTo(tries * 4096.0 * (1 << exponent), withinPercentage(2));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UCX_LOG_LEVEL=info UCX_WARN_UNUSED_ENV_VARS=n UCX_MEMTYPE_CACHE=n UCX_IB_GID_INDEX=3 OMP_NUM_THREADS=1",
                "UCX_TLS=rc,sm,cuda_copy UCX_MAX_EAGER_RAILS=2 UCX_RNDV_THRESH=auto UCX_IB_PCI_RELAXED_ORDERING=on",
                "UCX_TLS=^tcp,ud OMPI_MCA_pml=ucx OMPI_MCA_btl=tcp,self OMPI_MCA_btl_openib_if_include=mlx5_3:1",
                "OMPI_MCA_btl=^openib OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_btl_openib_warn_no_device_params_found=0",
                "UCX_HOME=/opt/ucx UCX_SHM_DEVICES=all UCX_IB_REG_METHODS=rcache,direct MPIR_CVAR_CH4_NETMOD=ucx",
                "I_MPI_FABRICS=shm:ofi FI_PROVIDER=mlx I_MPI_DEBUG=5 PSM2_MULTIRAIL=1"
            })
    void whatCannotMatterChangesNothing(String variables) {
        assertThat(run(variables + STREAM).digest()).isEqualTo(run(STREAM).digest());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "connectx-5|OMPI_MCA_pml=ob1|spread its messages over ib0, ib1",
                "connectx-5|OMPI_MCA_pml=ob1 OMPI_MCA_btl=vader,self|no transport",
                "connectx-5|UCX_TLS=rc UCX_NET_DEVICES=ib0|allow tcp",
                "connectx-5|FI_PROVIDER=sockets|or tcp",
                "connectx-5|FI_PROVIDER=psm3|use mlx or verbs",
                "connectx-5|UCX_TLS=ud,sm|leaves out rc",
                "connectx-5|UCX_NET_DEVICES=^|UCX_NET_DEVICES",
                "connectx-3|UCX_TLS=dc,sm|leaves only dc",
                "connectx-5|UCX_TLS=dc UCX_DC_MLX5_NUM_DCI=0|NUM_DCI",
                "connectx-5|UCX_NET_DEVICES=mlx5_0:2|choose from mlx5_0:1, mlx5_1:1",
                "connectx-5|UCX_NET_DEVICE=mlx5_0:1|write UCX_NET_DEVICES",
                "connectx-5|UCX_IB_AR_ENABLE=yes|adaptive routing on no SL",
                "connectx-5|MPIR_CVAR_NEMESIS_NETMOD=tcp|not modelled",
                "connectx-5|FI_PROVIDER=verbs FI_VERBS_IFACE=ib1|not modelled",
                "connectx-5|UCX_RC_TIMEOUT=1h|a time such as",
                "connectx-5|UCX_MAX_EAGER_RAILS=2 UCX_RNDV_THRESH=1M|lower UCX_RNDV_THRESH",
                "omni-path-100|OMPI_MCA_pml=ucx|--mca mtl psm2",
                "omni-path-100|FI_PROVIDER=opx|use psm2",
                "omni-path-100|PSM2_FLOW_CREDITS=8|not modelled",
                "omni-path-100|HFI_UNIT=4|it has hfi1_0, hfi1_1"
            })
    void whatIsNotModelledIsRefused(String device, String variables, String hint) {
        assertThatThrownBy(() -> run(variables + PING, "hosts.device=" + device))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(hint);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MV2_SMP_USE_CMA=0",
                "I_MPI_SHM=off",
                "MPIR_CVAR_NOLOCAL=1",
                "OMPI_MCA_btl=openib,vader OMPI_MCA_btl_vader_single_copy_mechanism=none"
            })
    void aVariableForSharedMemoryMattersOnlyWhereRanksShareAHost(String variables) {
        String job = variables + " osu_barrier -i 1";
        assertThat(run(job).failed()).isFalse();
        assertThatThrownBy(() -> run(job, "workload.w.ranks_per_host=2")).hasMessageContaining("not modelled");
    }

    @Test
    void aVariableThatChoosesAPortIsPassedOverOnHostsWithOne() {
        String job = "I_MPI_FABRICS=shm:dapl I_MPI_DAPL_PROVIDER=ofa-v2-ib0" + PING;
        assertThat(run(job, "fabric.generate=star:hosts=2").notes())
                .anyMatch(note -> note.endsWith("I_MPI_DAPL_PROVIDER"));
    }

    @Property(tries = 150)
    void anyValueRunsOrIsRefusedByItsName(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> names =
                List.of(("UCX_TLS UCX_NET_DEVICES UCX_MAX_RNDV_RAILS UCX_MIN_RNDV_CHUNK_SIZE UCX_RNDV_THRESH"
                                + " UCX_NUM_EPS UCX_ZCOPY_THRESH UCX_IB_SEG_SIZE UCX_MULTI_LANE_MAX_RATIO UCX_RC_RNR_TIMEOUT MV2_IBA_HCA MV2_NUM_HCAS"
                                + " MV2_DEFAULT_PORT MV2_IBA_EAGER_THRESHOLD OMPI_MCA_btl_openib_eager_limit I_MPI_FABRICS HFI_UNIT"
                                + " PSM2_MULTIRAIL PSM2_MTU PSM2_MQ_RNDV_HFI_THRESH PSM2_MQ_EAGER_SDMA_SZ PSM2_RANKS_PER_CONTEXT")
                        .split(" ", -1));
        List<String> values =
                List.of("", "0", "1", "2", "-1", "300", "inf", "auto", "^", ",", ":", "9t", "0x1", "4294967296");
        String name = names.get(random.nextInt(names.size()));
        String device = name.matches("(HFI|PSM2)_.*") ? "omni-path-100" : "connectx-5";
        try {
            run(
                    name + "=" + values.get(random.nextInt(values.size())) + " osu_latency -m 16384:32768 -i 1 -x 0",
                    "hosts.device=" + device);
        } catch (InputException e) {
            assertThat(e).hasMessageContaining(name);
        }
    }

    private static Scenario hosts(String command) {
        return Runs.scenario("""
                fabric = { generate = "star:hosts=2,adapters=4" }
                hosts = { device = "connectx-5", jitter = 0 }
                workload = [{ name = "w", command = "%s" }]
                """, command);
    }

    private static RunResult run(String command, String... assignments) {
        return Runs.finished(hosts(command), assignments);
    }

    private static double gbps(RunResult result) {
        return Runs.row(result, 0).gbps();
    }

    private static double latencyNs(RunResult result) {
        return Runs.row(result, 0).latency().meanNs();
    }
}
