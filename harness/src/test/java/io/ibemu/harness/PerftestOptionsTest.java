package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.workloads.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each of perftest's options, by its effect. */
class PerftestOptionsTest {
    private static RunResult run(String command, String... assignments) {
        return Runs.finished(Runs.ideal("star:hosts=2", command, "node0", "node1"), assignments);
    }

    private static Row row(String command, String... assignments) {
        return Runs.row(run(command, assignments), 0);
    }

    @ParameterizedTest
    @CsvSource({
        "ib_write_bw -s 64,64,5000",
        "ib_read_bw,65536,1000",
        "ib_send_lat,2,1000",
        "ib_write_bw -n 7 -q 3,65536,21",
        "ib_send_bw --iters=7 --size=4K --bidirectional,4096,14",
        "ib_write_bw -n7 -s100 -Q 5 -F --report_gbits,100,7",
        "ib_send_bw -c ud -n 7,4096,7"
    })
    void sizesAndCountsArePerftests(String command, long bytes, long messages) {
        assertThat(row(command)).extracting(Row::sizeBytes, Row::messages).containsExactly(bytes, messages);
    }

    @Test
    void allSweepsFromTwoBytesToEightMebibytes() {
        assertThat(run("ib_read_bw -a -n 1").workloads().get(0).rows())
                .extracting(Row::sizeBytes)
                .hasSize(23)
                .startsWith(2L, 4L)
                .endsWith(8L << 20);
    }

    @Test
    void aDurationReplacesTheCount() {
        assertThat(run("ib_write_bw -D 0.002 -t 2").simulatedNs()).isBetween(2_000_000L, 2_020_000L);
    }

    @ParameterizedTest
    @CsvSource({"ib_write_bw -t 1,1", "ib_write_bw -t 8,8", "ib_write_bw -t 4 -q 3,12", "ib_read_bw -t 64,16"})
    void aLongLinkCarriesOneWindowPerRoundTrip(String command, int window) {
        double roundTripUs = 20;
        assertThat(row(command + " -s 8 -n 640 -Q 1", "fabric.link_delay=5us", "fabric.switch_delay=0ns")
                        .extras()
                        .get("mpps"))
                .isCloseTo(window / roundTripUs, withinPercentage(2));
    }

    @Test
    void inlineSavesTheReadOfMemory() {
        String cost = "hosts.profile.pcie.read_latency=400ns";
        double inlineNs = row("ib_write_lat -s 64 -n 10", cost).latency().meanNs();
        // Less the 2.4 ns for which an inline answer waits behind the ACK.
        assertThat(row("ib_write_lat -s 64 -n 10 -I 0", cost).latency().meanNs() - inlineNs)
                .isCloseTo(400 - 2.4, within(1.0));
    }

    @Test
    void signallingEverySendCostsAPollForEach() {
        String[] costs = {"hosts.profile.verbs.post_send=100ns", "hosts.profile.verbs.poll=100ns"};
        assertThat(row("ib_write_bw -s 8 -Q 1", costs).extras().get("mpps")).isCloseTo(5, withinPercentage(2));
        assertThat(row("ib_write_bw -s 8", costs).extras().get("mpps")).isCloseTo(10, withinPercentage(2));
    }

    @Test
    void aShortReceiveQueueLosesDatagrams() {
        String slowReceiver = "hosts.profile.verbs.post_receive=1us";
        assertThat(row("ib_send_bw -c UD -s 64 -n 100", slowReceiver).extras()).doesNotContainKey("lost");
        Row starved = row("ib_send_bw -c UD -s 64 -n 100 -r 4", slowReceiver);
        assertThat(starved.extras().get("lost")).isPositive().isEqualTo(100.0 - starved.messages());
    }

    @Test
    void whatIsIgnoredIsNoted() {
        assertThat(String.join(
                        "\n",
                        run("ib_write_bw -n 1 -d mlx5_0 --use_hugepages 10.0.0.1")
                                .notes()))
                .contains("-d", "--use_hugepages", "10.0.0.1");
    }

    @ParameterizedTest
    @CsvSource({
        "ib_write_lat -b,bandwidth tests",
        "ib_write_bw -D 1 -n 5,exclude each other",
        "ib_write_bw -s 0,at least 1 byte",
        "ib_write_bw -q 16384 -t 32768,lower -q",
        "ib_write_bw -S 16,15",
        "ib_write_bw --szie=8,--size"
    })
    void aWrongOptionGetsItsLineAndCause(String command, String hint) {
        assertThatThrownBy(() -> run(command))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("test.toml:5:", hint);
    }
}
