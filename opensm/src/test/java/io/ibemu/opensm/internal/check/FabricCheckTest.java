package io.ibemu.opensm.internal.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.names.NodeNames;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.testing.RandomFabrics;
import io.ibemu.core.testing.Tsv;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.SubnetManager;
import io.ibemu.opensm.kapi.OpenSmModule;
import io.ibemu.opensm.kapi.survey.FabricCheck;
import io.ibemu.opensm.kapi.survey.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FabricCheckTest {
    private static final LinkRate EDR = new LinkRate(4, LinkSpeed.EDR);

    static List<Tsv.Row> verdicts() {
        return Tsv.read(Prerequisites.reference("opensm/ibdmchk.tsv")).stream()
                .filter(row -> !row.text("verdict").equals("no-verdict"))
                .toList();
    }

    /** ibdmchk was given either no SLs, and took all to be 0, or those of one run of OpenSM. */
    @ParameterizedTest
    @MethodSource("verdicts")
    void agreesWithIbdmchk(Tsv.Row row) throws IOException {
        Path folder = Prerequisites.reference("opensm/" + row.text("fabric"));
        Options options = engine(row.text("engine"));
        if (row.text("engine").equals("updn")) {
            options = options.with("root_guid_file", folder.resolve("roots.txt").toString());
        }
        SubnetManager sm = start(Topologies.read(folder.resolve("fabric.topo"), new Notes()), options);
        Map<List<Long>, Integer> sls = new HashMap<>();
        if (!row.text("sl_file").equals("-")) {
            for (String line : Files.readAllLines(folder.resolve(row.text("sl_file")))) {
                String[] cells = line.split(" ", -1);
                sls.put(List.of(Long.decode(cells[0]), Long.decode(cells[1])), Integer.decode(cells[2]));
            }
        }
        RouteSurvey routes = new RouteSurvey(
                sm,
                (slids, dlid) -> Arrays.stream(slids)
                        .mapToObj(slid ->
                                List.of(sm.port(slid).orElseThrow().node().guid(), (long) dlid))
                        .mapToInt(pair -> 1 << sls.getOrDefault(pair, 0))
                        .reduce(0, (a, b) -> a | b),
                1);
        assertThat(sm.engine()).isEqualTo(row.text("engine"));
        assertThat(routes.dependencies().loop().isEmpty())
                .isEqualTo(row.text("verdict").equals("no-credit-loops"));
    }

    @Test
    void printsALoopAsItsPortsAndVls() {
        Finding loop = only(check(generate("ring:switches=5"), Options.defaults()));
        assertThat(loop.kind()).hasToString("credit-loop");
        assertThat(loop.message().lines().filter(line -> line.contains(" VL 0 -> ")))
                .hasSize(5)
                .contains("  switch4[2] VL 0 -> switch0[3]");
    }

    @Test
    void seesThatDfssspsLanesBreakLoopsUnlessTheyShareAVl() {
        Topology ring = generate("ring:switches=5");
        assertThat(check(ring, engine("dfsssp")).findings()).isEmpty();
        Options oneVl = engine("dfsssp").with("qos", "TRUE").with("qos_sl2vl", "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0");
        assertThat(only(check(ring, oneVl)).kind()).hasToString("credit-loop");
    }

    @ParameterizedTest
    @ValueSource(strings = {"star:hosts=8", "fat-tree:k=8", "fat-tree:k=12,levels=2"})
    void isQuietOnAHealthyFabric(String spec) {
        assertThat(check(generate(spec), Options.defaults()).findings()).isEmpty();
    }

    @Test
    void groupsAThousandDegradedLinks() {
        Topology whole = generate("fat-tree:k=16");
        Topology.Builder builder = whole.edit();
        whole.hosts().stream()
                .limit(1000)
                .forEach(host ->
                        builder.cable(host.defaultPort(), host.defaultPort().peer(), new LinkRate(1, LinkSpeed.EDR)));
        Finding finding = only(check(builder.build(), Options.defaults()));
        assertThat(finding.kind()).hasToString("degraded-link");
        assertThat(finding.message()).startsWith("1000 links run at 1xEDR").hasLineCount(13);
    }

    @Test
    void findsTheSlowCardOfARealLabAndNothingWhereAllAreAlike() {
        Finding finding = only(check(real("edr-lab-loopback-2016.topo"), Options.defaults()), "degraded-link");
        assertThat(finding.where()).endsWith("r-ufm96 HCA-1[1]");
        assertThat(check(real("qdr-fdr10-2014.topo"), Options.defaults()).findings())
                .noneMatch(other -> other.kind().toString().equals("degraded-link"));
    }

    @Test
    void findsAHostTooSlowForTheIpoibGroup() {
        Topology star = generate("star:hosts=4");
        Port port = star.hosts().get(2).defaultPort();
        Topology slow = star.edit()
                .cable(port, port.peer(), new LinkRate(1, LinkSpeed.SDR))
                .build();
        assertThat(only(check(slow, Options.defaults()), "ipoib-join").where()).isEqualTo("node2[1]");
    }

    @Test
    void findsAnIslandAfterACableIsPulled() {
        Topology whole = generate("fat-tree:leaves=3,spines=1,hosts_per_leaf=1");
        SubnetManager sm = start(whole, Options.defaults());
        sm.sweep(whole.edit()
                .uncable(new NodeNames(whole).port("spine0[3]", Origin.NONE))
                .build());
        assertThat(only(OpenSmModule.check(whole, sm, null, 10, new Notes())).message())
                .contains("1 switch and 1 adapter:\n  leaf2\n  node2");
    }

    @Test
    void findsPairsThatBadRootsKeepApart(@TempDir Path folder) throws IOException {
        Topology tree = generate("fat-tree:leaves=2,spines=1,hosts_per_leaf=3");
        Path roots = Files.writeString(folder.resolve("roots"), "0x0200000200000000\n0x0200000200000100\n");
        FabricCheck check = check(tree, engine("updn").with("root_guid_file", roots.toString()));
        assertThat(only(check, "unreachable").message()).startsWith("18 of 30 pairs");
    }

    @Test
    void reportsAFallback() {
        assertThat(only(check(generate("ring:switches=3"), engine("ftree")), "routing-fallback")
                        .where())
                .isEqualTo("ftree");
    }

    @Test
    void measuresOversubscriptionWithoutFailing() {
        FabricCheck check = check(generate("fat-tree:leaves=4,spines=2,hosts_per_leaf=6"), Options.defaults());
        assertThat(only(check).message()).contains("4 switches have oversubscription", "3.0:1, 600 Gb/s on 200 Gb/s");
        assertThat(check.busiestLink().load()).isCloseTo(6 * 9 / 23.0, within(1e-9));
        assertThat(check.failed()).isFalse();
    }

    @Test
    void findsAMissingUplinkAndTheRoutesThatItSkews() {
        Topology whole = generate("fat-tree:leaves=6,spines=6,hosts_per_leaf=6");
        NodeNames names = new NodeNames(whole);
        Topology.Builder builder = whole.edit();
        for (int spine = 1; spine < 6; spine++) {
            builder.uncable(names.port("spine" + spine + "[5]", Origin.NONE));
            builder.uncable(names.port("spine" + spine + "[6]", Origin.NONE));
        }
        assertThat(check(builder.build(), Options.defaults()).findings())
                .extracting(Finding::message)
                .anyMatch(message -> message.contains("leaf5: 1 instead of 6"))
                .anyMatch(message -> message.contains("leaf0: port 7 leads to"));
    }

    @Property(tries = 30)
    void aTreeHasNoLoopAndLeavesNobodyOut(@ForAll long seed) {
        RouteSurvey routes = RouteSurvey.of(start(RandomFabrics.tree(seed, 8, 20), Options.defaults()));
        assertThat(routes.dependencies().loop()).isEmpty();
        assertThat(routes.unreachablePairs()).isZero();
    }

    @Property(tries = 30)
    void aReportedLoopIsAClosedChainOfCables(@ForAll long seed) {
        List<Dependencies.Channel> loop = RouteSurvey.of(start(RandomFabrics.of(seed, 20, 60), Options.defaults()))
                .dependencies()
                .loop();
        for (int i = 0; i < loop.size(); i++) {
            assertThat(loop.get(i).port().peer().node())
                    .isSameAs(loop.get((i + 1) % loop.size()).port().node());
        }
    }

    private static Finding only(FabricCheck check) {
        assertThat(check.findings()).hasSize(1);
        return check.findings().get(0);
    }

    private static Finding only(FabricCheck check, String kind) {
        return only(new FabricCheck(
                check.findings().stream()
                        .filter(finding -> finding.kind().toString().equals(kind))
                        .toList(),
                null,
                check.failed()));
    }

    private static FabricCheck check(Topology topology, Options options) {
        return OpenSmModule.check(topology, start(topology, options), null, 10, new Notes());
    }

    private static SubnetManager start(Topology topology, Options options) {
        return SubnetManager.start(topology, options, Revision.CURRENT, new Notes());
    }

    private static Options engine(String name) {
        return Options.defaults().with("routing_engine", name);
    }

    private static Topology generate(String spec) {
        return Topologies.generate(spec, EDR);
    }

    private static Topology real(String file) {
        return Topologies.read(Prerequisites.shared("public/topologies/" + file), new Notes());
    }
}
