package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code timeout} and {@code taskset} do to each tool, as a second workload feels it. */
class WrappersTest {
    private static final String FIO = "fio --name=a --direct=1 --ioengine=libaio --iodepth=64 ";

    /** A command from node1 to node0, and a witness with the given keys. */
    private static Scenario beside(String command, String witness) {
        String hosts = command.contains("osu_") ? "on = 'node1,node0'" : "from = 'node1'\nto = 'node0'";
        return Runs.scenario("""
                fabric.generate = 'star:hosts=3'
                [[workload]]
                command = '%s'
                %s
                [[workload]]
                %s
                """, command, hosts, witness);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            connectx-5,    ib_write_bw -s 8M
            connectx-5,    ib_read_bw --reversed -s 100M
            connectx-5,    osu_bw -m 8388608:8388608
            connectx-5,    iperf3
            connectx-5,    fio --name=a --direct=1 --ioengine=libaio --iodepth=64 --rw=write --bs=1m
            omni-path-100, ib_write_bw -s 8M
            omni-path-100, osu_bw -m 8388608:8388608
            """)
    void timeoutTakesAProgramsTrafficOffTheWire(String device, String command) {
        String witness = "command = 'ib_write_bw -n 50'\nfrom = 'node2'\nto = 'node0'\nstart = '2ms'";
        String[] hardware = {"hosts.device=" + device, "fabric.link=" + (device.startsWith("omni") ? "4xOPA" : "4xEDR")
        };
        RunResult ended = Runs.run(beside("timeout 0.001 " + command, witness), hardware);
        RunResult alone = Runs.finished(beside("ib_write_bw -n 5", witness), hardware);
        assertThat(ended.workloads().get(0).error()).startsWith("timeout ended it after 1 ms");
        assertThat(Runs.row(ended, 1).gbps()).isCloseTo(Runs.row(alone, 1).gbps(), within(1.0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ib_write_bw -s 8 -n 2000",
                "iperf3 -n 256K",
                "ping -f -l 4 -c 160",
                FIO + "--rw=randread --number_ios=100",
                "osu_bw -m 8:8"
            })
    void tasksetMakesProgramsShareACore(String command) {
        String witness = "command = 'taskset -c 3 ib_write_bw -s 8 -n 3000'\nfrom = 'node1'\nto = 'node2'";
        RunResult shared = Runs.finished(beside("taskset -c 3 " + command, witness));
        RunResult apart = Runs.finished(beside("numactl -C 4 " + command, witness));
        assertThat(Runs.row(shared, 1).gbps())
                .isLessThan(0.9 * Runs.row(apart, 1).gbps());
    }
}
