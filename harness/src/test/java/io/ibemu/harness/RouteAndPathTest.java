package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.ibemu.core.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteAndPathTest {
    private static Cli path(String flags) {
        Path topology = Prerequisites.reference("opensm/tavor-mixed/fabric.topo");
        return Cli.run(
                Stream.concat(Stream.of("path", topology, "--mtu-cap", 2048, "--slid", 1), Stream.of(flags.split(" ")))
                        .toArray());
    }

    @Test
    void routePrintsOpenSmsDump() throws IOException {
        Path fabric = Prerequisites.reference("opensm/irregular-lmc2");
        Cli cli = Cli.run(
                "route",
                fabric.resolve("fabric.topo"),
                "--set",
                "lmc=2",
                "--set",
                "routing_engine=ftree,updn",
                "--set",
                "root_guid_file=" + fabric.resolve("roots.txt"));
        assertThat(cli.out()).isEqualTo(Files.readString(fabric.resolve("lfts-updn.dump")));
        assertThat(cli.err()).contains("ftree fell back to updn: it works only with lmc 0");
    }

    @Test
    void theSummaryCountsRoutesOnLinks() {
        // Each of 16 hosts has 1 neighbour on its leaf, 2 more in its pod and 12 beyond; a leaf's 2 uplinks carry 2 x
        // 14 routes.
        Cli cli = Cli.run("route", "fat-tree:k=4", "--set", "routing_engine=ftree", "--summary");
        assertThat(cli.out().replaceAll(" +", " "))
                .contains("Engine ftree", " 1 16\n", " 3 32\n", " 5 192\n", "0 -> 1 16 14 14 14", "1 -> 2 16 12 12 12");
    }

    @Test
    void thePrintedConfigReadsBack(@TempDir Path folder) throws IOException {
        String config = Cli.run("route", "star:hosts=2", "--set", "lmc=1", "--print-config")
                .out();
        Path file = Files.writeString(folder.resolve("opensm.conf"), config);
        assertThat(Cli.run("route", "star:hosts=2", "--config", file, "--summary")
                        .out())
                .contains("LMC 1");
    }

    @Test
    void pathPrintsTheRecord() {
        assertThat(path("--dlid 0x1 --json").json().get("records"))
                .isEqualTo(JsonParser.parseString(
                        "[{slid: 1, dlid: 1, mtu: 2048, rate: 100, sl: 0, pkey: 65535, pkt_life: 0}]"));
    }

    @ParameterizedTest
    @CsvSource({
        "--sl 0, 1024",
        "--mtu 0x84, 2048",
        "--mtu =2048, 2048",
        "--mtu <1024, 512",
        "--mtu max, 2048",
        "--mtu 0xC4 --revision patch, 1024",
        "--revision before, 2048",
        "--rate >2.5 --pkey 0x7fff, 1024"
    })
    void pathTakesSelectorsInBothForms(String flags, int mtu) {
        Cli cli = path("--dlid 9 --set enable_quirks=TRUE --json " + flags);
        assertThat(cli.json()
                        .getAsJsonArray("records")
                        .get(0)
                        .getAsJsonObject()
                        .get("mtu")
                        .getAsInt())
                .isEqualTo(mtu);
    }

    @Test
    void noPathIsAnAnswer() {
        Cli cli = path("--dlid 9 --mtu 4 --json");
        assertThat(cli.exitCode()).isZero();
        assertThat(cli.json().getAsJsonArray("records")).isEmpty();
        assertThat(path("--dlid 9 --mtu >2048").out()).contains("No path meets the query", "2048");
    }

    @ParameterizedTest
    @CsvSource(
            value = {
                "--dlid 99, no port has LID 99",
                "--dlid nine, --dlid cannot be 'nine'",
                "--dlid 9 --mtu 2048, write =2048",
                "--dlid 9 --mtu 0x86, '0x86' is not",
                "--dlid 9 --rate =41, '=41' is not",
                "--dlid 9 --set lmc, write KEY=VALUE",
                "--dlid 9 --set lcm=1, did you mean 'lmc'",
                "--dlid 9 --set routing_engine=fast, 'fast' is not a routing engine",
                "--dlid 9 --set partition_config_file=gone.conf, gone.conf"
            },
            quoteCharacter = '"')
    void badInputIsNamed(String flags, String message) {
        Cli cli = path(flags);
        assertThat(cli.exitCode()).isEqualTo(2);
        assertThat(cli.err()).contains(message);
    }
}
