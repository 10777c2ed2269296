package io.ibemu.opensm.internal.check.cabling;

import static io.ibemu.opensm.internal.check.cabling.Sketch.EDR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.ibemu.core.Notes;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntBinaryOperator;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CablingTest {
    @Provide
    Arbitrary<String> shapes() {
        Arbitrary<Integer> few = Arbitraries.integers().between(1, 6);
        Arbitrary<Integer> side = Arbitraries.integers().between(2, 6);
        Arbitrary<String> fabrics = Arbitraries.oneOf(
                few.map("star:hosts=%d"::formatted),
                Arbitraries.of("k=2", "k=4", "k=6", "k=8", "k=6,oversubscription=2", "k=8,oversubscription=3")
                        .flatMap(k -> Arbitraries.of(2, 3).map(levels -> "fat-tree:" + k + ",levels=" + levels)),
                few.tuple3()
                        .map(n -> "fat-tree:leaves=%d,spines=%d,hosts_per_leaf=%d"
                                .formatted(n.items().toArray())),
                side.map("ring:switches=%d"::formatted),
                side.tuple2().map(n -> "torus:dims=%dx%d".formatted(n.items().toArray())),
                side.tuple3().map(n -> "torus:dims=%dx%dx%d".formatted(n.items().toArray())));
        return fabrics.flatMap(
                fabric -> Arbitraries.of("", ",adapters=4", ",ports=2").map(fabric::concat));
    }

    @Provide
    Arbitrary<String> trees() {
        return Arbitraries.of(
                "fat-tree:k=8",
                "fat-tree:k=12,oversubscription=2",
                "fat-tree:k=8,levels=2",
                "fat-tree:leaves=9,spines=5,hosts_per_leaf=7");
    }

    @Property(tries = 100)
    void aDragonflyPlusIsSound(
            @ForAll @IntRange(min = 2, max = 9) int groups,
            @ForAll @IntRange(min = 1, max = 5) int leaves,
            @ForAll @IntRange(min = 1, max = 5) int spines,
            @ForAll @IntRange(max = 6) int links) {
        String shape = "dragonfly+:groups=" + groups + ",leaves=" + leaves + ",spines=" + spines
                + (links == 0 ? "" : ",global_links=" + links);
        assertThat(Cabling.of(Topologies.generate(shape, EDR))).as(shape).matches(Cabling::isSound);
    }

    @Property(tries = 40)
    void railsAreSound(
            @ForAll @IntRange(min = 1, max = 32) int hosts,
            @ForAll @IntRange(min = 1, max = 4) int rails,
            @ForAll @IntRange(min = 16, max = 24) int radix,
            @ForAll @IntRange(min = 1, max = 3) int ratio) {
        String shape = "rail:hosts=" + hosts + ",rails=" + rails + ",radix=" + radix + ",oversubscription=" + ratio;
        assertThat(Cabling.of(Topologies.generate(shape, EDR))).as(shape).matches(Cabling::isSound);
    }

    @Property(tries = 150)
    void aGeneratedFabricIsSound(@ForAll("shapes") String shape) {
        assertSound(Topologies.generate(shape, EDR));
    }

    @Property(tries = 60)
    void findsExactlyTheUplinksThatWerePulled(
            @ForAll("trees") String shape, @ForAll @IntRange(min = 1, max = 3) int count, @ForAll Random random) {
        Topology whole = Topologies.generate(shape, EDR);
        Topology.Builder damaged = whole.edit();
        Map<String, List<String>> pulled = new TreeMap<>();
        for (Port uplink : uplinksApart(whole, count, random)) {
            damaged.uncable(uplink);
            pulled.put(uplink.node().description(), List.of(Cables.far(uplink).description()));
        }
        Cabling found = Cabling.of(damaged.build());
        Map<String, List<String>> lacking = new TreeMap<>();
        found.shortages().forEach(one -> lacking.put(one.node().description(), names(one.lacking())));
        assertThat(lacking).isEqualTo(pulled);
        assertThat(found.shortages()).allMatch(one -> one.lostGbps() == 100);
        assertThat(found.strays()).isEmpty();
    }

    @Property(tries = 100)
    void howeverManyArePulledNoOtherSwitchIsBlamed(
            @ForAll("trees") String shape, @ForAll @IntRange(min = 4, max = 16) int count, @ForAll Random random) {
        Topology whole = Topologies.generate(shape, EDR);
        List<Port> all = new ArrayList<>(uplinks(whole));
        Collections.shuffle(all, random);
        List<Port> pulled = all.subList(0, count);
        Topology.Builder damaged = whole.edit();
        pulled.forEach(damaged::uncable);
        Cabling found = Cabling.of(damaged.build());
        assertThat(found.shortages())
                .allMatch(one -> pulled.stream()
                        .anyMatch(port -> port.node().index() == one.node().index()));
        assertThat(found.strays()).isEmpty();
    }

    @Property(tries = 60)
    void findsExactlyTheUplinksThatWereSwapped(@ForAll("trees") String shape, @ForAll Random random) {
        Topology whole = Topologies.generate(shape, EDR);
        List<Port> two = uplinksApart(whole, 2, random);
        Port a = two.get(0);
        Port b = two.get(1);
        Assume.that(a.node().description().charAt(0) == b.node().description().charAt(0));
        Cabling found = Cabling.of(
                whole.edit().cable(a, b.peer(), EDR).cable(b, a.peer(), EDR).build());
        assertThat(found.strays())
                .extracting(Stray::kind, stray -> stray.port().index(), stray -> String.valueOf(stray.home()))
                .containsExactlyInAnyOrder(
                        tuple(Stray.Kind.WRONG_UPLINK, a.index(), Cables.far(a).description()),
                        tuple(Stray.Kind.WRONG_UPLINK, b.index(), Cables.far(b).description()));
        assertThat(found.shortages()).isEmpty();
    }

    @Property(tries = 30)
    void findsBothEndsOfACablePulledFromATorus(@ForAll @IntRange(min = 3, max = 6) int side, @ForAll Random random) {
        Topology whole = Topologies.generate("torus:dims=4x" + side, EDR);
        List<Port> links = Cables.toSwitches(whole.switches().get(random.nextInt(4 * side)));
        Port pulled = links.get(random.nextInt(links.size()));
        assertThat(Cabling.of(whole.edit().uncable(pulled).build()).shortages())
                .extracting(one -> one.node().description())
                .containsExactlyInAnyOrderElementsOf(names(List.of(pulled.node(), Cables.far(pulled))));
    }

    @Test
    void theSmallestTreeShowsAMissingUplink() {
        Topology whole = Topologies.generate("fat-tree:k=4", EDR);
        for (Port uplink : uplinks(whole)) {
            assertThat(Cabling.of(whole.edit().uncable(uplink).build()).shortages())
                    .extracting(one -> one.node().description())
                    .containsExactly(uplink.node().description());
        }
    }

    @Test
    void aPodThatHasLostASpineLacksItsUplinks() {
        Topology whole = Topologies.generate("fat-tree:k=8", EDR);
        Topology.Builder damaged = whole.edit();
        whole.switches().stream()
                .filter(node -> node.description().equals("spine0"))
                .forEach(spine -> spine.cabledPorts().forEach(damaged::uncable));
        assertThat(Cabling.of(damaged.build()).shortages())
                .extracting(one -> one.node().description())
                .containsExactly("leaf0", "leaf1", "leaf2", "leaf3");
    }

    @Test
    void leavesThatLackTheSameCableAreNoSecondDesign() {
        assertThat(Cabling.of(tree(6, 2, (leaf, spine) -> leaf < 3 && spine == 1 ? 3 : 4)
                                .build())
                        .shortages())
                .extracting(one -> one.node().description())
                .containsExactly("leaf0", "leaf1", "leaf2");
    }

    @Test
    void threeAndOneWhereAllOthersHaveTwoAndTwo() {
        Cabling found = Cabling.of(
                tree(4, 2, (leaf, spine) -> leaf == 1 ? 3 - 2 * spine : 2).build());
        assertThat(describe(found)).containsExactly("WRONG_UPLINK leaf1 - spine0, home spine1");
        assertThat(found.shortages()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"leaf0, leaf3, SAME_LEVEL", "spine0, spine1, SAME_LEVEL", "leaf2, leaf2, LOOPBACK"})
    void findsACableThatATreeHasNoUseFor(String from, String to, String kind) {
        Cabling found =
                Cabling.of(tree(4, 2, (leaf, spine) -> 2).link(from, to, 1).build());
        assertThat(describe(found)).containsExactly(kind + " " + from + " - " + to + ", home null");
        assertThat(found.shortages()).isEmpty();
    }

    @Test
    void anUplinkThatEndsOnALeafIsMisplacedAndNotMissing() {
        Cabling found = Cabling.of(tree(4, 2, (leaf, spine) -> leaf == 2 && spine == 1 ? 1 : 2)
                .link("leaf2", "leaf0", 1)
                .build());
        assertThat(describe(found)).containsExactly("SAME_LEVEL leaf2 - leaf0, home spine1");
        assertThat(found.shortages()).isEmpty();
    }

    @Test
    void aComputeNodeOnASpineIsOddAndAManagerIsNot() {
        Sketch sketch = tree(4, 2, (leaf, spine) -> 2).host("node99", "spine0").host("ufm1", "spine0");
        assertThat(describe(Cabling.of(sketch.build()))).containsExactly("HOST_ON_SPINE node99 - spine0, home null");
    }

    @Property(tries = 30)
    void aHostMovedToAnyUpperSwitchIsTheOnlyFault(@ForAll("trees") String shape, @ForAll Random random) {
        Topology whole = Topologies.generate(shape, EDR);
        Port uplink = uplinksApart(whole, 1, random).get(0);
        Port host = whole.hosts().get(random.nextInt(whole.hosts().size())).defaultPort();
        Cabling found = Cabling.of(whole.edit().cable(host, uplink.peer(), EDR).build());
        assertThat(found.strays())
                .extracting(Stray::kind, stray -> stray.port().index())
                .containsExactly(tuple(Stray.Kind.HOST_ON_SPINE, host.index()));
        assertThat(found.shortages())
                .allMatch(one -> one.node().index() == uplink.node().index());
    }

    @Test
    void unevenDesignsAreSound() {
        assertSound(tree(5, 4, (leaf, spine) -> (leaf + spine / 2) % 2 == 0 ? 3 : 2)
                .build());
        assertSound(tree(5, 5, (leaf, spine) -> leaf == spine ? 2 : 3).build());
        assertSound(tree(6, 6, (leaf, spine) -> (leaf + spine) % 6 < 4 ? 1 : 0).build());
        assertSound(tree(6, 4, (leaf, spine) -> leaf == 5 ? 1 : 2).build());
        assertSound(tree(8, 4, (leaf, spine) -> leaf < 4 || spine < 2 ? 2 : 0).build());
    }

    @Test
    void whatHangsOnATreeIsSound() {
        assertSound(tree(6, 4, (leaf, spine) -> 2)
                .link("service", "spine0", 2)
                .host("ufm1", "service")
                .link("chassis", "leaf3", 2)
                .host("blade1", "chassis")
                .host("blade2", "chassis")
                .build());
    }

    @Test
    void cablesWithinALevelAreSoundWhereTheyAreTheRuleOrJoinTwoTrees() {
        assertSound(tree(4, 2, (leaf, spine) -> 2)
                .link("leaf0", "leaf1", 2)
                .link("leaf2", "leaf3", 2)
                .build());
        assertSound(tree(8, 8, (leaf, spine) -> leaf / 4 == spine / 4 ? 1 : 0)
                .link("spine0", "spine4", 2)
                .build());
    }

    @Test
    void theEdgeOfAMeshLacksNothing() {
        Sketch mesh = new Sketch();
        int side = 40;
        for (int at = 0; at < side * side; at++) {
            mesh.host("node" + at, "s" + at);
            mesh.link("s" + at, "s" + (at + 1), at % side < side - 1 ? 1 : 0);
            mesh.link("s" + at, "s" + (at + side), at / side < side - 1 ? 1 : 0);
        }
        assertSound(mesh.build());
    }

    @Test
    void findsSwappedRailsAndAMissingAdapter() {
        Sketch sketch = new Sketch();
        for (int rail = 0; rail < 4; rail++) {
            sketch.link("leaf" + rail, "spine0", 3).link("leaf" + rail, "spine1", 3);
            for (int host = 0; host < 6; host++) {
                if (host != 5 || rail != 3) {
                    sketch.host("gpu" + host + " mlx5_" + rail, "leaf" + (host == 0 && rail < 2 ? 1 - rail : rail));
                }
            }
        }
        Cabling found = Cabling.of(sketch.build());
        assertThat(describe(found))
                .containsExactly(
                        "WRONG_RAIL gpu0 mlx5_0 - leaf1, home leaf0", "WRONG_RAIL gpu0 mlx5_1 - leaf0, home leaf1");
        assertThat(found.shortHosts())
                .extracting(one -> one.host().name(), ShortHost::lacking)
                .containsExactly(tuple("gpu5", List.of("mlx5_3")));
    }

    /** The numbers were counted in the files by other means. */
    @ParameterizedTest
    @CsvSource({
        "ndr-dgx-2025.topo.gz, 12, 26, 0, 2, 0",
        "hdr-selene-compute-2021.topo.gz, 28, 29, 0, 0, 0",
        "hdr-selene-storage-2021.topo.gz, 7, 9, 0, 0, 0",
        "hdr-director-putty-2021.topo.gz, 5, 5, 3, 0, 0",
        "qdr-fdr10-2014.topo, 1, 1, 0, 0, 0",
        "mixed-plafrim.ports, 1, 1, 0, 0, 2",
        "fdr-hdr-lab-2021.topo, 0, 0, 0, 2, 0",
        "edr-lab-loopback-2016.topo, 0, 0, 0, 3, 1",
        "sdr-tavor-2007.topo, 0, 0, 0, 0, 2",
        "sdr-ranger-2011.topo.gz, 92, 120, 0, 0, 0"
    })
    void realFabrics(String file, int switches, int cables, int hosts, int strays, int degraded) {
        Topology topology = Topologies.read(Prerequisites.shared("public/topologies/" + file), new Notes());
        Cabling found = Cabling.of(topology);
        assertThat(found.shortages()).hasSize(switches);
        assertThat(found.shortages().stream()
                        .mapToInt(one -> one.usualCables() - one.cables())
                        .sum())
                .isEqualTo(cables);
        assertThat(found.shortHosts()).hasSize(hosts);
        assertThat(found.strays()).hasSize(strays);
        assertThat(LinkSpeeds.degraded(topology)).hasSize(degraded);
    }

    /** Two levels, with four hosts on each leaf and the given cables from a leaf to a spine. */
    private static Sketch tree(int leaves, int spines, IntBinaryOperator cables) {
        Sketch sketch = new Sketch();
        for (int leaf = 0; leaf < leaves; leaf++) {
            for (int host = 0; host < 4; host++) {
                sketch.host("node" + (4 * leaf + host), "leaf" + leaf);
            }
        }
        for (int leaf = 0; leaf < leaves; leaf++) {
            for (int spine = 0; spine < spines; spine++) {
                sketch.link("leaf" + leaf, "spine" + spine, cables.applyAsInt(leaf, spine));
            }
        }
        return sketch;
    }

    /** The lower ends of a generated tree's cables between switches. */
    private static List<Port> uplinks(Topology tree) {
        return tree.links().stream()
                .filter(link -> link.node().isSwitch() && Cables.far(link).isSwitch())
                .toList();
    }

    /** Uplinks of which no two share a switch. */
    private static List<Port> uplinksApart(Topology tree, int count, Random random) {
        List<Port> all = new ArrayList<>(uplinks(tree));
        Collections.shuffle(all, random);
        List<Port> chosen = new ArrayList<>();
        while (chosen.size() < count) {
            Port next = all.get(0);
            List<Node> ends = List.of(next.node(), Cables.far(next));
            all.removeIf(other -> Stream.of(other, other.peer()).map(Port::node).anyMatch(ends::contains));
            chosen.add(next);
        }
        return chosen;
    }

    private static List<String> names(List<Node> nodes) {
        return nodes.stream().map(Node::description).toList();
    }

    private static List<String> describe(Cabling cabling) {
        return cabling.strays().stream()
                .map(one ->
                        one.kind() + " " + one.port().node() + " - " + Cables.far(one.port()) + ", home " + one.home())
                .toList();
    }

    private static void assertSound(Topology topology) {
        assertThat(Cabling.of(topology)).isEqualTo(new Cabling(List.of(), List.of(), List.of()));
        assertThat(LinkSpeeds.degraded(topology)).isEmpty();
    }
}
