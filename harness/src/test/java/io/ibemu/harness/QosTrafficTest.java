package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The SLs that packets carry under a QoS policy, and where programs choose their own. */
class QosTrafficTest {
    private static final String POLICY = """
            qos-levels
                qos-level
                    name: slow
                    sl: 6
                    rate-limit: 3
                    mtu-limit: 3
                end-qos-level
            end-qos-levels
            qos-match-rules
                qos-match-rule
                    qos-class: 32
                    qos-level-name: slow
                end-qos-match-rule
            end-qos-match-rules
            qos-ulps
                default                    : 1
                any, service-id 0x1061144  : 2 # NVMe-oF
                rds, port-num 18515        : 3
                any, service-id 0x1114853  : 5 # The same port, for datagrams
                ipoib                      : 4
            end-qos-ulps
            """;

    @TempDir
    Path folder;

    private Path policy;

    @BeforeEach
    void writePolicy() throws IOException {
        policy = Files.writeString(folder.resolve("policy.conf"), POLICY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ib_write_bw -n 5 -s 64 -R                                                  | [3]
            ib_write_bw -n 5 -s 64 -R -p 7000                                          | [4]
            ib_write_bw -n 5 -s 64 -R -T 32                                            | [6]
            ib_send_lat -n 5 -R -c UD                                                  | [5]
            ib_write_bw -n 5 -s 64                                                     | [0]
            ib_write_bw -n 5 -s 64 --sl 7                                              | [7]
            ping -c 1                                                                  | [4]
            fio --name=a --filename=/dev/nvme0n1 --direct=1 --rw=read --bs=4k --size=16k | [2]
            mpirun -np 2 osu_latency -m 8:8 -i 2                                       | [0]
            mpirun -np 2 -x UCX_IB_SL=7 osu_latency -m 8:8 -i 2                        | [7]
            """)
    void eachProgramGetsItsSl(String command, String sls) throws IOException {
        assertThat(sls(command, "opensm.qos=TRUE", "opensm.qos_policy_file=" + policy))
                .hasToString(sls);
    }

    @Test
    void aLevelsLimitsHoldAConnectionBack() {
        var row = Runs.row(
                Runs.finished(
                        Runs.ideal("star:hosts=2", "ib_write_bw -R -T 32 -n 50", "node0", "node1"),
                        "opensm.qos=TRUE",
                        "opensm.qos_policy_file=" + policy),
                0);
        assertThat(row.gbps()).isBetween(9.0, 10.0);
        assertThat(row.extras()).containsEntry("mtu_bytes", 1024.0);
    }

    @Test
    void aJournalKeepsThePolicy() throws IOException {
        Path journal = folder.resolve("journal");
        Cli run = Cli.run(
                "run",
                "--set",
                "opensm.qos=TRUE",
                "--set",
                "opensm.qos_policy_file=" + policy,
                "--journal",
                journal,
                "--",
                "ib_write_bw -R -T 32 -n 5");
        assertThat(run.exitCode()).as(run.err()).isZero();
        Files.delete(policy);
        Cli replay = Cli.run("replay", journal);
        assertThat(replay.exitCode()).as(replay.err()).isZero();
    }

    @Test
    void aPolicyThatLeavesNoPathStopsOnlyThoseWhoAsk() throws IOException {
        String[] settings = {"opensm.qos=TRUE", "opensm.qos_policy_file=" + policy, "opensm.qos_sl2vl=0,15,15,15,15"};
        assertThat(sls("mpirun -np 2 osu_latency -m 8:8 -i 2", settings)).containsExactly(0);
        assertThat(sls("ib_write_lat -n 5", settings)).containsExactly(0);
        Cli refused = run("ib_write_lat -n 5 -R", settings);
        assertThat(refused.exitCode()).isNotZero();
        assertThat(refused.out() + refused.err()).contains("under the QoS policy");
    }

    @ParameterizedTest
    @CsvSource({"yes, 0xC, 2", "try, 0xC, 2", "auto, 0xC, 0", "no, 0x7, 3", "try, 0, 0", "try UCX_IB_SL=1, 0xC, 1"})
    void ucxPicksAnSlByItsAdaptiveRouting(String wish, String mask, int sl) throws IOException {
        String command = "UCX_IB_AR_ENABLE=" + wish + " mpirun -np 2 osu_latency -m 8:8 -i 2";
        assertThat(sls(command, "opensm.routing_engine=ar_updn", "opensm.ar_sl_mask=" + mask))
                .containsExactly(sl);
    }

    @Test
    void ucxFailsWithoutTheSlThatItInsistsOn() {
        Cli cli = run("UCX_IB_AR_ENABLE=no mpirun -np 2 osu_latency", "opensm.routing_engine=ar_updn");
        assertThat(cli.err()).contains("UCX_IB_AR_ENABLE=no makes UCX fail", "on every SL");
        assertThat(cli.exitCode()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({
        "--service-id, 0x1061144, 2",
        "--service-id, 0xffffffffffffffff, 1",
        "--qos-class, 32, 6",
        "--pkey, 0xffff, 4"
    })
    void pathTakesWhatAPolicyGoesBy(String flag, String value, int sl) {
        JsonObject answer = Cli.run(
                        "path",
                        "star:hosts=2",
                        "--slid",
                        1,
                        "--dlid",
                        3,
                        "--set",
                        "qos=TRUE",
                        "--set",
                        "qos_policy_file=" + policy,
                        flag,
                        value,
                        "--json")
                .json();
        assertThat(answer.getAsJsonArray("records")
                        .get(0)
                        .getAsJsonObject()
                        .get("sl")
                        .getAsInt())
                .isEqualTo(sl);
    }

    private Cli run(String command, String... settings) {
        List<Object> line =
                new ArrayList<>(List.of("run", "--topology", "fat-tree:leaves=2,spines=2,hosts_per_leaf=1"));
        line.addAll(List.of("--set", "hosts.device=connectx-6", "--force", "--pcap", folder.resolve("run.pcap")));
        for (String setting : settings) {
            line.addAll(List.of("--set", setting));
        }
        line.addAll(List.of("--", command));
        return Cli.run(line.toArray());
    }

    /** Those of the captured unicast packets. Each LRH follows a header of pcap and one of ERF. */
    private Set<Integer> sls(String command, String... settings) throws IOException {
        Cli cli = run(command, settings);
        assertThat(cli.exitCode()).as(cli.err()).isZero();
        ByteBuffer file =
                ByteBuffer.wrap(Files.readAllBytes(folder.resolve("run.pcap"))).order(ByteOrder.LITTLE_ENDIAN);
        Set<Integer> sls = new TreeSet<>();
        for (int at = 24; at < file.limit(); at += 16 + file.getInt(at + 8)) {
            if ((file.get(at + 34) & 0xC0) != 0xC0) {
                sls.add(file.get(at + 33) >> 4 & 0xF);
            }
        }
        return sls;
    }
}
