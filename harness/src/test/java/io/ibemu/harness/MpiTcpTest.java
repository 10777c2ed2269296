package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** MPI over TCP on IPoIB. */
final class MpiTcpTest {
    private static final String BTL = "OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self ";
    private static final String PING = " osu_latency -m 64:64 -i 10 -x 2";
    private static final String OUTAGE = "[[fault]]\nlink = 'node1[1]'\nat = '2ms'\n";
    private static final String SMALL_RING = "hosts.ib_ipoib.recv_queue_size=16";

    private static Scenario job(String command, int hosts, String... assignments) {
        return MpiJobs.job(command, hosts, assignments).with("hosts.device=connectx-2");
    }

    private static RunResult run(String command, int hosts, String... assignments) {
        return Runs.finished(job(command, hosts, assignments));
    }

    private static long counter(RunResult result, String where, String name) {
        return result.counters().stream()
                .filter(counter ->
                        counter.where().startsWith(where) && counter.name().equals(name))
                .mapToLong(RunResult.Counter::value)
                .sum();
    }

    private static double extra(RunResult result, String name) {
        return Objects.requireNonNull(Runs.row(result, 0).extras().get(name));
    }

    private static double meanNs(RunResult result) {
        return Objects.requireNonNull(Runs.row(result, 0).latency()).meanNs();
    }

    private static Scenario replay(Path folder, String schedule) throws IOException {
        return Runs.scenario("""
                fabric.generate = "star:hosts=2"
                hosts.device = "connectx-2"
                [[workload]]
                name = "w"
                goal = '%s'
                variables.UCX_TLS = "tcp"
                """, Files.writeString(folder.resolve("a.goal"), schedule));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "connectx-5|mpirun -np 2 --mca pml ob1 --mca btl tcp,self --mca btl_tcp_if_include ib0",
                "connectx-5|OMPI_MCA_btl=tcp,vader,self OMPI_MCA_btl_tcp_if_exclude=lo,eth0 OMPI_MCA_btl_tcp_links=1",
                "connectx-5|OMPI_MCA_pml=^ucx OMPI_MCA_btl=^openib OMPI_MCA_btl_tcp_if_include=10.1.0.0/16",
                "connectx-5|UCX_TLS=tcp,sm UCX_IB_SL=1 UCX_TCP_PORT_RANGE=5000-6000",
                "connectx-5|UCX_TLS=^ib",
                "connectx-5|UCX_NET_DEVICES=ibp59s0",
                "connectx-5|FI_PROVIDER=tcp FI_TCP_IFACE=ib0",
                "connectx-5|I_MPI_FABRICS=shm:tcp I_MPI_TCP_NETMASK=ib",
                "omni-path-100|OMPI_MCA_btl=tcp,self",
                "omni-path-100|OMPI_MCA_pml=ucx UCX_TLS=tcp"
            })
    void eachLibrarysWayToAskForItGoesOverIpoib(String device, String prefix) {
        RunResult result = Runs.finished(MpiJobs.job(prefix + PING, 2, "hosts.device=" + device));
        assertThat(counter(result, "node1 ib0", "rx_packets")).isGreaterThanOrEqualTo(12);
        assertThat(extra(result, "retransmits")).isZero();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                BTL + "OMPI_MCA_btl_tcp_if_include=ib0,eth0|names eth0",
                BTL + "OMPI_MCA_btl_tcp_if_include=ib0.8001|child interfaces",
                BTL + "OMPI_MCA_btl_tcp_if_exclude=lo,ib0|no IPoIB interface",
                BTL + "OMPI_MCA_btl_tcp_if_include=lo|no IPoIB interface",
                BTL + "OMPI_MCA_btl_tcp_links=4|not modelled",
                BTL + "OMPI_MCA_btl_tcp_rcvbuf=65536|not modelled",
                BTL + "OMPI_MCA_btl_tcp_eager_limit=big|a size such as",
                "UCX_NET_DEVICES=eth0|names eth0",
                "UCX_TLS=tcp UCX_NET_DEVICES=mlx4_0:1|no IPoIB interface",
                "UCX_TLS=tcp UCX_TCP_NODELAY=n|not modelled",
                "I_MPI_FABRICS=tcp I_MPI_TCP_NETMASK=eth|names eth",
                "mpirun -np 1 -x UCX_TLS=tcp" + PING + " : -np 1|only some ranks"
            })
    void whatIsNotModelledIsRefused(String prefix, String hint) {
        assertThatThrownBy(() -> run(prefix + PING, 2))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(hint);
    }

    @Test
    void theKeysOfAPathAreRefused() {
        assertThatThrownBy(() -> run(BTL + PING, 2, "workload.w.sl=1")).hasMessageContaining("MPI over TCP");
    }

    @Test
    void takesTheInterfaceThatIsNamed() {
        RunResult result =
                run(BTL + "OMPI_MCA_btl_tcp_if_include=ib1" + PING, 2, "fabric.generate=star:hosts=2,adapters=2");
        assertThat(counter(result, "node1 ib1", "rx_packets")).isPositive();
        assertThat(counter(result, "node1 ib0", "rx_packets")).isZero();
        assertThat(result.notes()).noneMatch(note -> note.contains("Ethernet"));
        assertThat(run(BTL + PING, 2).notes()).anyMatch(note -> note.contains("Ethernet"));
    }

    @Test
    void aRendezvousBeginsAboveTheEagerLimitLessItsHeaderAndTakesARoundTripMore() {
        IntToDoubleFunction latencyNs = bytes -> meanNs(
                run(BTL + "OMPI_MCA_btl_tcp_eager_limit=1080 osu_latency -i 10 -x 2 -m " + bytes + ":" + bytes, 2));
        assertThat(latencyNs.applyAsDouble(1025) / latencyNs.applyAsDouble(1024))
                .isBetween(2.3, 3.3);
    }

    @Test
    void ranksOfOneHostMeetThroughLoopbackUnlessTheyShareMemory() {
        String line = "mpirun -np 2 --mca pml ob1 --mca btl %s osu_latency -m 64:64 -i 10";
        RunResult looped = run(line.replace("%s", "tcp,self"), 1);
        assertThat(looped.totals().dataPacketsDelivered()).isZero();
        assertThat(meanNs(looped))
                .isGreaterThan(5 * meanNs(run(line.replace("%s", "tcp,vader,self"), 1)))
                .isLessThan(meanNs(run(BTL + PING, 2)));
    }

    @Property(tries = 25)
    void everyMessageArrivesWhateverIsLost(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> libraries = List.of(BTL + "OMPI_MCA_btl_tcp_eager_limit=", "UCX_TLS=tcp UCX_RNDV_THRESH=");
        List<String> programs = List.of("osu_alltoall", "osu_allreduce", "osu_gatherv", "osu_bcast", "osu_mbw_mr -W 4");
        int bytes = 4 << random.nextInt(15);
        String command = libraries.get(random.nextInt(2)) + (1 << random.nextInt(18)) + " "
                + programs.get(random.nextInt(programs.size())) + " -i 2 -x 1 -m " + bytes + ":" + bytes;
        String ranks = "workload.w.ranks_per_host=" + (1 + random.nextInt(2));
        int hosts = 2 + random.nextInt(3);
        RunResult lossy = run(
                command,
                hosts,
                ranks,
                "hosts.ib_ipoib.recv_queue_size=" + (2 << random.nextInt(5)),
                "hosts.tcp.window=" + (1 << (12 + random.nextInt(10))),
                "hosts.tcp.early_retrans=" + 3 * random.nextInt(2));
        assertThat(Runs.row(lossy, 0).messages())
                .isEqualTo(Runs.row(run(command.substring(command.indexOf("osu_")), hosts, ranks), 0)
                        .messages());
    }

    @Test
    void aRingThatOverflowsIsBlamed() {
        RunResult result = run(BTL + "osu_gatherv -m 8192:8192 -i 20 -x 0", 8, SMALL_RING);
        assertThat(extra(result, "retransmits")).isPositive();
        assertThat(result.findings().get(0).kind()).isEqualTo(FindingKind.RECV_RING);
    }

    @Test
    void aCalmRunIsSkippedButNotSoonAfterALossOrWithACrowdedRing() {
        Scenario calm = job(BTL + "osu_latency -m 10000:10000 -i 1500 -x 0", 2, "fidelity=fast");
        assertThat(Fidelities.of(calm).assertAgree().played()).isLessThan(0.5);

        RunResult afterLoss = Runs.finished(Scenario.parse(calm.toToml() + OUTAGE + "for = '1ms'", "test.toml"));
        assertThat(extra(afterLoss, "retransmits")).isPositive();
        assertThat(afterLoss.played().ns()).isEqualTo(afterLoss.simulatedNs());

        RunResult crowded = Runs.finished(calm, "hosts.ib_ipoib.recv_queue_size=8");
        assertThat(crowded.totals().drops()).isEmpty();
        assertThat(crowded.played().ns()).isEqualTo(crowded.simulatedNs());
    }

    @Test
    void ridesOutAnOutageAndFailsIfItLasts() {
        String toml = job(BTL + "osu_latency -m 64:64 -i 200 -x 0", 2).toToml() + OUTAGE;
        RunResult brief = Runs.finished(Scenario.parse(toml + "for = \"300ms\"", "test.toml"));
        assertThat(extra(brief, "timeouts")).isPositive();
        assertThat(Runs.run(Scenario.parse(toml, "test.toml"))
                        .workloads()
                        .get(0)
                        .error())
                .contains("timed out");
    }

    @Test
    void aRankThatComputesAcknowledgesButTakesNoData(@TempDir Path folder) throws IOException {
        RunResult result = Runs.finished(replay(folder, """
                num_ranks 2
                rank 0 {
                l1: send 8b to 1 tag 0
                l2: calc 1000000
                l2 requires l1
                l3: send 100000b to 1 tag 1
                l3 requires l2
                }
                rank 1 {
                l1: recv 8b from 0 tag 0
                l2: calc 30000000000
                l2 requires l1
                l3: recv 100000b from 0 tag 1
                l3 requires l2
                }
                """));
        assertThat(extra(result, "elapsed_us")).isBetween(30e6, 30.01e6);
        assertThat(extra(result, "retransmits")).isZero();
    }
}
