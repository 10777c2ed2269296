package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** iperf3's options, and its sums. */
class IperfTest {
    private static final String CONNECTED = "hosts.ipoib.mode=connected";

    @ParameterizedTest
    @CsvSource({
        "-u -b 1Gbps -t 0.002, -u -b 1G -t 0.002",
        "-u -b 1e9 -t 0.002s, -u -b 1000m -t 0.002",
        "-n 0.5MB -l 8KiB, -k 64 -l 8192",
        "-n 1000 -l 0 -w 0 -M 0, -k 1",
        "-u -k 9 -b 1G -Z -N -M 50 -C bbr, -u -k 9 -b 1G",
        "-k 2 -J -i 1 -f g -T a --cport 9 -S 4 --debug=2 --get-server-output, -k 2",
        "-k 2 -c node1-ib0.cluster%ib0 -B 10.1.0.7, -k 2"
    })
    void spellingsThatMeanTheSameRunTheSame(String one, String other) {
        assertThat(run(one).digest()).isEqualTo(run(other).digest());
    }

    @Test
    void aSegmentSizeActsAsAnMtuDoes() {
        assertThat(gbps("-t 0.01 -M 536")).isCloseTo(gbps("-t 0.01", "hosts.ipoib.mtu=576"), withinPercentage(1));
    }

    @ParameterizedTest
    @CsvSource({
        "--fq-rate 500M, 0.5",
        "--fq-rate 2G, 2",
        "--fq-rate 300M -P 3 -R, 0.9",
        "--fq-rate 1G -b 400M -l 8K, 0.4"
    })
    void pacingHoldsEachSocketToItsRate(String options, double gbps) {
        assertThat(gbps("-t 0.05 " + options)).isCloseTo(gbps, withinPercentage(3));
    }

    @Test
    void aLargeWindowIsSentInEachRoundTripOnceSlowStartIsOmitted() {
        double gbps = gbps(
                "-O 0.3 -t 0.2 -w 20M",
                CONNECTED,
                "fabric.link_delay=5ms",
                "fabric.vl_buffer=64MiB",
                "hosts.ib_ipoib.send_queue_size=2048",
                "hosts.ib_ipoib.recv_queue_size=2048");
        assertThat(gbps).isCloseTo((20 << 20) * 8 / 0.020 / 1e9, withinPercentage(5));
    }

    @Test
    void theOmittedTimeComesOnTopAndCountsForNothing() {
        RunResult result = run("-u -b 80M -l 1000 -O 0.02 -t 0.01");
        assertThat(result.simulatedNs()).isGreaterThan(30_000_000);
        assertThat(Runs.row(result, 0).messages()).isBetween(90L, 110L);
        assertThat(row("-u -b 80M -l 1000 -O 0.02 -k 7").messages()).isEqualTo(7);
    }

    @ParameterizedTest
    @CsvSource({
        "-u -b 1G -l 1000 -k 500, 500",
        "-k 10 -P 3, 10",
        "-n 1000 -l 8K, 1",
        "-u -b 1G -l 1000 -n 100k -P 4, 103"
    })
    void aCountIsOfWholeWritesOverAllStreams(String options, long writes) {
        assertThat(row(options).messages()).isEqualTo(writes);
    }

    @Test
    void aBurstLeavesAtOnceAndAFinerTimerSmoothsTheRest() {
        assertThat(row("-u -b 1M/50 -l 1000 -t 0.01").messages()).isEqualTo(50);
        String fast = "-u -b 2G -l 1000 -t 0.005";
        assertThat(row(fast + " --pacing-timer 10", "hosts.device=ideal")
                        .latency()
                        .p99Ns())
                .isLessThan(row(fast, "hosts.device=ideal").latency().p99Ns() / 2);
    }

    @Test
    void aCopyThatIsLeftOutFreesItsCore() {
        double plain = gbps("-t 0.01", CONNECTED);
        double neither = gbps("-t 0.01 -Z --skip-rx-copy", CONNECTED);
        assertThat(neither).isGreaterThan(1.3 * plain);
        assertThat(neither).isGreaterThan(1.2 * gbps("-t 0.01 --skip-rx-copy", CONNECTED));
    }

    @Test
    void withoutDelayEachSmallWriteIsASegment() {
        assertThat(run("-k 1000 -l 100").totals().dataPacketsDelivered()).isLessThan(150);
        assertThat(run("-k 1000 -l 100 -N").totals().dataPacketsDelivered()).isGreaterThan(900);
    }

    @Test
    void pinnedStreamsShareTheirCore() {
        // Short writes keep the sockets' cores the limit, and not the one that takes the interrupts.
        double one = gbps("-t 0.01 -w 128K -l 256");
        assertThat(gbps("-t 0.01 -w 128K -l 256 -P 2")).isGreaterThan(1.7 * one);
        assertThat(gbps("-t 0.01 -w 128K -l 256 -P 2 -A 2,3")).isCloseTo(one, withinPercentage(5));
        assertThat(gbps("-t 0.01 -w 128K -l 256 -P 2 -A 2 -R")).isCloseTo(one, withinPercentage(5));
    }

    @Test
    void datagramsThatAreStillOnTheirWayCountWithTheirTime() {
        Row burst = row("-u -b 0 -n 100k", "hosts.device=ideal", "fabric.link=4xEDR");
        assertThat(burst.gbps()).isBetween(80.0, 100.0).isEqualTo(burst.extras().get("sent_gbps"));
        assertThat(row("-u -k 5 -b 0", "fabric.link_delay=20ms").extras()).containsEntry("lost_percent", 0.0);
    }

    @Test
    void clientsAddUpAsTheirOutputsWould() {
        Scenario scenario = withFault(scenario("-n 2M"))
                .with("hosts.device=ideal")
                .with("fault.1.link=node2")
                .with("fault.1.action=degrade")
                .with("fault.1.rate=1xSDR");
        double fast = Runs.row(Runs.finished(scenario), 0).gbps();
        double slow = Runs.row(Runs.finished(scenario, "workload.w.from=node2", "workload.w.to=node3"), 0)
                .gbps();
        assertThat(fast).isGreaterThan(10 * slow);
        assertThat(Runs.row(Runs.finished(scenario, "workload.w.from=node[0,2]", "workload.w.to=node[1,3]"), 0)
                        .gbps())
                .isCloseTo(fast + slow, withinPercentage(1));
    }

    @Test
    void aClientThatLostEverythingFailsItsWorkload() {
        Scenario lossy = withFault(scenario("-u -b 100M -O 0.002 -t 0.005")).with("fault.1.at=1ms");
        RunResult alone = Runs.run(lossy);
        assertThat(alone.workloads().get(0).error()).contains("none of the data between node0 and node1");
        assertThat(alone.workloads().get(0).rows()).isEmpty();
        RunResult beside = Runs.run(lossy, "workload.w.to=node[1-2]");
        assertThat(beside.failed()).isTrue();
        assertThat(Runs.row(beside, 0).extras()).containsEntry("lost_percent", 50.0);
    }

    @ParameterizedTest
    @CsvSource({
        "-u -l 2017 --dont-fragment, 1s, message too long",
        "--connect-timeout 50, 0s, no connection within",
        "-R --rcv-timeout 100, 1ms, no data went between node1 and node0 for 100 ms"
    })
    void itFailsWhereTheRealOneDoes(String options, String faultAt, String error) {
        assertThat(Runs.run(withFault(scenario(options)), "fault.1.at=" + faultAt)
                        .workloads()
                        .get(0)
                        .error())
                .contains(error);
    }

    @Test
    void timeoutIsTheLengthOfATestWithoutAnEnd() {
        RunResult result = Runs.finished(scenario(""), "workload.w.command=timeout 0.01 iperf3 -t 0");
        assertThat(result.simulatedNs()).isEqualTo(10_000_000);
        assertThat(Runs.row(result, 0).gbps()).isCloseTo(gbps("-t 0.01"), withinPercentage(2));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -s                  | is the server's
            -t 1 -n 1M          | only one of -t, -n and -k
            -k 1 -n 1M          | only one of -t, -n and -k
            -R --bidir          | only one of -R and --bidir
            -b fast             | such as 500M
            -b 1X               | such as 500M
            -b 1G/0             | from 1 to 1000
            -u -l 70000         | -l must be
            -u -l 15            | from 16
            -P 0                | -P must be
            -M 87               | from 88
            -w 513M             | -w must be
            -C bbr              | cubic or reno
            -u --fq-rate 1G     | use -b
            --rcv-timeout 500   | only for a client that receives
            -6                  | IPv6
            --sctp              | not modelled
            -F data.bin         | disk
            --bind-dev eth0     | an IPoIB interface
            --bind-dev ib0.8001 | child interfaces
            -B node2-ib         | 'from' has another host
            node1               | name the server with -c
            """)
    void whatCannotBeRunIsRefused(String options, String cause) {
        assertThatThrownBy(() -> new Simulation(scenario(options)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(cause);
    }

    private static Scenario scenario(String options) {
        return Runs.ideal("star:hosts=4", "iperf3 " + options, "node0", "node1")
                .with("hosts.device=connectx-2")
                .with("fabric.link=4xQDR");
    }

    private static Scenario withFault(Scenario scenario) {
        return Scenario.parse(scenario.toToml() + "\n[[fault]]\nlink = 'node1'", "test.toml");
    }

    private static RunResult run(String options, String... assignments) {
        return Runs.finished(scenario(options), assignments);
    }

    private static Row row(String options, String... assignments) {
        return Runs.row(run(options, assignments), 0);
    }

    private static double gbps(String options, String... assignments) {
        return row(options, assignments).gbps();
    }
}
