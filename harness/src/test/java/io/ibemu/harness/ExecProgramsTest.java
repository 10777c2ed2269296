package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.testing.Prerequisites;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Debian's own programs, and rdma-core's own tests, under {@code exec}. */
@Tag("slow")
class ExecProgramsTest {
    private static final String PING_PONG = "1000 iters in";

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> unmodifiedProgramsRun() throws Exception {
        List.of("ibv_devices", "ib_write_bw", "rping", "qperf", "fi_pingpong", "ucx_perftest")
                .forEach(Prerequisites::program);
        Map<String, String> expected = new LinkedHashMap<>();
        expected.put("ibv_devices", "mlx5_0\\s+0200000100000000");
        expected.put("IBEMU_HOST=node1 ibv_devinfo -v", "(?s)PORT_ACTIVE.*active_mtu:\\s+4096.*4X.*25.0 Gbps.*fe80:");
        for (String kind : List.of("rc", "uc", "ud", "srq")) {
            expected.put("pair 'ibv_" + kind + "_pingpong -c' && ! grep 'invalid data' $name.server", PING_PONG);
        }
        expected.put("pair 'ibv_rc_pingpong -c -e -N -g 0' && ! grep 'invalid data' $name.server", PING_PONG);
        for (String operation : List.of("write", "read", "send", "atomic")) {
            for (String test : List.of("bw -n 200", "lat -n 200", "bw -n 200 -R")) {
                expected.put("pair 'ib_" + operation + "_" + test + "'", "(?m)^ \\d+\\s+200\\s+\\d");
            }
        }
        expected.put("pair 'ib_send_lat -n 200 -R -c UD'", "(?m)^ 2\\s+200\\s+\\d");
        expected.put("pair 'rping -s -C 3 -V' 'rping -c -a 127.0.0.1 -C 3 -V -v'", "rdma-ping-2");
        expected.put("pair 'rping -s -C 3 -V -q' 'rping -c -a 10.0.0.1 -C 3 -V -v -q'", "rdma-ping-2");
        expected.put(
                "udpong -p 7200 -b 127.0.0.1 & sleep 0.5; IBEMU_HOST=node1 timeout 20 udpong -p 7200 -s 127.0.0.1 -C 20 -S 100",
                "custom\\s+100");
        expected.put("pair 'rping -s -a :: -C 1' 'rping -c -a 127.0.0.1 -C 1 -v'", "rdma-ping-0");
        expected.put("! rping -c -a 127.0.0.1", "REJECTED, error 8");
        expected.put("pair 'ucmatose -m' 'ucmatose -m -s 127.0.0.1'", "return status 0");
        expected.put("pair udaddy 'udaddy -s 127.0.0.1'", "data transfers complete");
        expected.put("pair 'rstream -T v -S 9999 -C 20' 'rstream -T v -S 9999 -C 20 -s 127.0.0.1'", "custom");
        expected.put(
                "qperf & IBEMU_HOST=node1 qperf 127.0.0.1 -t 1 rc_bw ver_rc_fetch_add", "(?s)bw\\s+=.*msg_rate\\s+=");
        for (String endpoint : List.of("msg", "rdm")) {
            expected.put("pair 'fi_pingpong -p verbs -e " + endpoint + " -S 4096 -c'", "4k\\s+10\\s+=10");
        }
        for (String test : List.of("tag_lat -E sleep", "tag_bw -s 500000")) {
            expected.put(
                    "export UCX_TLS=rc_verbs,ud_verbs; pair ucx_perftest 'ucx_perftest -n 200 -w 10 -t " + test
                            + " 127.0.0.1'",
                    "Final:\\s+200");
        }
        List<String> commands = List.copyOf(expected.keySet());
        return Exec.eachSucceeds(Exec.ofEach(folder, commands), commands, expected::get);
    }

    @TestFactory
    Stream<DynamicTest> theyRunOnOmniPathToo() throws Exception {
        List.of("ibv_rc_pingpong", "rping").forEach(Prerequisites::program);
        List<String> commands = List.of(
                "pair 'ibv_rc_pingpong -c -n 100' && ! grep 'invalid data' $name.server",
                "pair 'rping -s -C 3 -V -S 60000' 'rping -c -a 127.0.0.1 -C 3 -V -v -S 60000'");
        return Exec.eachSucceeds(
                Exec.ofEach(folder, commands, "--set", "hosts.device=omni-path-100"),
                commands,
                command -> "100 iters in|rdma-ping-2");
    }

    @Test
    void rdmaCoresTestsPassOrSkipAsTheManualSays() throws Exception {
        Path installed = Path.of("/usr/share/doc/rdma-core/tests");
        Prerequisites.require(Files.exists(installed.resolve("run_tests.py")), "python3-pyverbs is not installed");
        Programs.output(
                folder,
                "sh",
                List.of("-c", "cd \"$0\" && cp -r " + installed + " . && gunzip tests/*.gz", folder.toString()));
        Cli run = Exec.run(
                Exec.sanitized(
                        Exec.command(
                                folder,
                                "--",
                                "sh",
                                "-c",
                                "/usr/bin/python3 tests/run_tests.py -v $(ls tests/test_*.py | grep -v 'mlx5\\|efa' | sed 's/.py$//; s,/,.,')")));
        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.err()).contains("Ran 171 tests", "OK (skipped=83)");

        String manual = Files.readString(Prerequisites.root().resolve("docs/exec.md"));
        assertThat(manual).contains("88 pass, none fails, and 83 skip");
        Pattern.compile("(?m)^\\S+ \\(tests\\.(\\S+)\\)(?:\\n.*)?? \\.\\.\\. skipped")
                .matcher(run.err())
                .results()
                .collect(Collectors.groupingBy(skipped -> needOf(skipped.group(1)), Collectors.counting()))
                .forEach((need, count) -> assertThat(manual).contains("| " + count + " | " + need));
    }

    /** What a test that may skip needs, in the manual's words. */
    private static String needOf(String test) {
        return Stream.of(
                        "(?i)dmabuf=dma-buf",
                        "xrc=XRC",
                        "test_odp=On-demand paging",
                        "DMTest|DMMR|DeviceMemory=Device memory",
                        "raw_qp|roce|test_flow|rss=Ethernet",
                        "MWTest|bind_mw=Memory windows",
                        "parent_domain=Parent domains",
                        "tag_matching=Tag matching",
                        "multicast=Multicast",
                        "shared_pd|atomic_write=An imported device")
                .map(rule -> rule.split("=", 2))
                .filter(rule -> Pattern.compile(rule[0]).matcher(test).find())
                .map(rule -> rule[1])
                .findFirst()
                .orElseThrow(() -> new AssertionError(test + " has skipped"));
    }

    @Test
    void aProgramMeetsAPulledCableAndIsCaptured() throws Exception {
        List.of("ib_write_bw", "ibv_asyncwatch", "tshark").forEach(Prerequisites::program);
        Files.writeString(folder.resolve("pull.toml"), """
                fault = [{ link = "node1", action = "down", at = "3s", for = "1s" }]
                """);
        List<String> commands =
                List.of("IBEMU_HOST=node1 stdbuf -oL ibv_asyncwatch >events & ib_write_bw -D 30 & sleep 0.5;"
                        + " IBEMU_HOST=node1 ib_write_bw -D 30 127.0.0.1; until grep -q PORT_ACTIVE events; do sleep 0.1; done;"
                        + " cat events; pair 'ibv_rc_pingpong -p 18600'");
        Cli run = Exec.run(Exec.ofEach(folder, commands, "pull.toml", "--pcap", "a.pcap", "--pcap-limit", "1MiB"));
        assertThat(run.err()).contains("a.pcap holds the first");
        assertThat(folder.resolve("0.out"))
                .content()
                .containsSubsequence("Failed status 12", "PORT_ERR", "PORT_ACTIVE", PING_PONG);
        assertThat(Programs.output(
                        folder, "tshark", List.of("-r", folder.resolve("a.pcap").toString(), "-c", "40")))
                .contains("RC RDMA Write First", "RC RDMA Write Middle", "RC RDMA Write Last");
    }
}
