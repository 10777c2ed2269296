package io.ibemu.opensm;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.testing.Tsv;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.internal.tables.RouteCounts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Recorded answers of OpenSM 3.3.23. */
class ReferenceAnswersTest {
    static List<Tsv.Row> fabrics() {
        return Tsv.read(Prerequisites.reference("opensm/fabrics.tsv"));
    }

    private static Path file(String fabric, String name) {
        return Prerequisites.reference("opensm/" + fabric).resolve(name);
    }

    private static Path dump(String fabric, String engine) {
        Path plain = file(fabric, "lfts-" + engine + ".dump");
        return Files.exists(plain) ? plain : file(fabric, "lfts-" + engine + ".dump.gz");
    }

    @ParameterizedTest
    @MethodSource("fabrics")
    void everyEngineGivesTheSameTablesOrFallsBack(Tsv.Row row) {
        String fabric = row.text("fabric");
        for (String engine : List.of("minhop", "updn", "ftree", "dfsssp")) {
            Options options = Fabrics.options("lmc=" + row.text("lmc"), "routing_engine=" + engine);
            if (engine.equals("updn")) {
                options =
                        options.with("root_guid_file", file(fabric, "roots.txt").toString());
            }
            SubnetManager sm = Fabrics.start(Fabrics.reference(fabric), options);
            String used = List.of(row.text("engines").split(",", -1)).contains(engine) ? engine : "minhop";
            assertThat(sm.engine()).as("%s", sm.fallbacks()).isEqualTo(used);
            Fabrics.assertTables(sm, Fabrics.read(dump(fabric, used)), engine);
        }
    }

    @ParameterizedTest
    @MethodSource("fabrics")
    void lidsAreTheSameFromScratch(Tsv.Row row) {
        Topology read = Fabrics.reference(row.text("fabric"));
        Node host = read.adapters().stream()
                .filter(node -> node.description().equals(row.text("sm_host")))
                .findFirst()
                .orElseThrow();
        SubnetManager sm =
                Fabrics.start(read.edit().smPort(host.port(1)).build(), "lmc=" + row.text("lmc"), "reassign_lids=TRUE");
        Fabrics.assertTables(sm, Fabrics.read(dump(row.text("fabric"), "minhop")), "new LIDs");
    }

    @ParameterizedTest
    @MethodSource("fabrics")
    void aDumpCanBeImported(Tsv.Row row) {
        Path dump = dump(row.text("fabric"), "dfsssp");
        SubnetManager sm = Fabrics.start(
                Fabrics.reference(row.text("fabric")),
                "lmc=" + row.text("lmc"),
                "routing_engine=file",
                "lfts_file=" + dump);
        Fabrics.assertTables(sm, Fabrics.read(dump), "imported");
    }

    @Test
    void aTerminalCaptureOfTablesCanBeImported(@TempDir Path folder) {
        String clean = Fabrics.read(dump("ring-6", "updn"));
        Path capture = Fabrics.write(
                folder.resolve("capture"),
                "$ dump_fts\n" + clean.replace("Unicast", "\u001b[1mUnicast").replace("\n", "\r\n"));
        Fabrics.assertTables(
                Fabrics.start(Fabrics.reference("ring-6"), "routing_engine=file", "lfts_file=" + capture),
                clean,
                "capture");
    }

    @Test
    void theOutputOfDumpFtsCanBeImported() {
        SubnetManager sm = Fabrics.start(
                Fabrics.reference("tavor-mixed"),
                "routing_engine=file",
                "lfts_file=" + file("tavor-mixed", "samples/dump_fts.txt"));
        Fabrics.assertTables(sm, Fabrics.read(dump("tavor-mixed", "minhop")), "dump_fts");
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "true"})
    void aRealFabricsTablesConnectItsHostsWhateverTheLids(String reassign) {
        Topology topology = Fabrics.real("mixed-plafrim.ports");
        SubnetManager sm = Fabrics.start(
                topology,
                "routing_engine=file",
                "reassign_lids=" + reassign,
                "lfts_file=" + Prerequisites.shared("public/topologies/mixed-plafrim.ibroute"));
        long[] routes = new RouteCounts(sm).routesByLength();
        assertThat(routes[0]).isZero();
        assertThat(Arrays.stream(routes).sum()).isEqualTo(125 * 124);
    }

    @ParameterizedTest
    @CsvSource({
        "qdr-fdr10-2014.topo, hosts must all hang off one level",
        "ndr-dgx-2025.topo.gz, every switch has an adapter",
        "hdr-director-putty-2021.topo.gz, switches above it"
    })
    void ftreeRefusesTheRealFabricsThatUpdnRoutes(String file, String reason) {
        SubnetManager sm = Fabrics.start(Fabrics.real(file), "routing_engine=ftree,updn");
        assertThat(sm.engine()).isEqualTo("updn");
        assertThat(sm.fallbacks())
                .singleElement()
                .satisfies(fallback -> assertThat(fallback.reason()).contains(reason));
    }

    @ParameterizedTest
    @CsvSource({
        "tavor-mixed, pathrecords.tsv, 0",
        "tavor-mixed, pathrecords-mtucap.tsv, 0",
        "irregular-lmc2, pathrecords.tsv, 2"
    })
    void pathRecordsAreTheSame(String fabric, String table, int lmc) {
        Topology topology = table.contains("mtucap") ? withMtuCaps(fabric) : Fabrics.reference(fabric);
        Map<String, SubnetManager> byQuirks = new HashMap<>();
        for (Tsv.Row row : Tsv.read(file(fabric, table))) {
            SubnetManager sm = byQuirks.computeIfAbsent(
                    row.text("quirks"), quirks -> Fabrics.start(topology, "lmc=" + lmc, "enable_quirks=" + quirks));
            int slid = row.intValue("slid");
            int dlid = row.intValue("dlid");
            PathFilter filter = new PathFilter(bound(row, "mtu"), bound(row, "rate"), null, null, null, false);
            Optional<PathRecord> expected = row.text("status").equals("none")
                    ? Optional.empty()
                    : Optional.of(new PathRecord(
                            slid,
                            dlid,
                            row.intValue("mtu"),
                            Double.parseDouble(row.text("rate")),
                            row.intValue("sl"),
                            Integer.decode(row.text("pkey")),
                            row.intValue("pkt_life")));
            assertThat(sm.path(slid, dlid, filter)).as("%s", row).isEqualTo(expected);
            if (lmc == 0) {
                assertThat(sm.multiPaths(
                                List.of(sm.port(slid).orElseThrow()),
                                List.of(sm.port(dlid).orElseThrow()),
                                filter,
                                1))
                        .as("MultiPathRecord for %s", row)
                        .isEqualTo(expected.stream().toList());
            }
        }
    }

    private static Bound bound(Tsv.Row row, String field) {
        String selector = row.text(field + "_selector");
        String asked = row.text(field + "_asked");
        return selector.equals("none") || asked.equals("-")
                ? null
                : new Bound(Bound.ofLifeByte(Integer.parseInt(selector) << 6).selector(), Double.parseDouble(asked));
    }

    private static Topology withMtuCaps(String fabric) {
        Topology topology = Fabrics.reference(fabric);
        Topology.Builder builder = topology.edit();
        for (Tsv.Row row : Tsv.read(file(fabric, "mtucap.tsv"))) {
            Node node = topology.nodes().stream()
                    .filter(each -> each.guid() == Long.decode(row.text("node_guid")))
                    .findFirst()
                    .orElseThrow();
            builder.mtuCap(node.port(row.intValue("port")), row.intValue("mtu_cap"));
        }
        return builder.build();
    }
}
