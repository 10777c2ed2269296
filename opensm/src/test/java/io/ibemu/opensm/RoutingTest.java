package io.ibemu.opensm;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.testing.RandomFabrics;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.internal.tables.RouteCounts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoutingTest {
    private record Lane(Port port, int sl) {}

    /** Follows every path between adapters, which must arrive, and peels off the lanes that wait for none. */
    private static boolean hasCreditLoop(SubnetManager sm) {
        Map<Lane, Set<Lane>> waitsFor = new HashMap<>();
        List<Port> hosts = Fabrics.adapterPorts(sm.topology());
        for (Port from : hosts) {
            for (Port to : hosts) {
                for (PathRecord path : sm.paths(from, to, PathFilter.ANY, 100)) {
                    List<Port> route = Fabrics.route(sm, from, path.dlid());
                    assertThat(route.size()).isPositive();
                    for (int i = 1; i < route.size(); i++) {
                        waitsFor.computeIfAbsent(new Lane(route.get(i - 1), path.sl()), lane -> new HashSet<>())
                                .add(new Lane(route.get(i), path.sl()));
                    }
                }
            }
        }
        assertThat(new RouteCounts(sm).routesByLength()[0]).isZero();
        boolean peeled = true;
        while (peeled) {
            peeled = waitsFor.values().removeIf(next -> next.stream().noneMatch(waitsFor::containsKey));
        }
        return !waitsFor.isEmpty();
    }

    @Property(tries = 60)
    void dfssspLeavesNoCreditLoop(
            @ForAll long seed, @ForAll @IntRange(min = 2, max = 24) int switches, @ForAll @IntRange(max = 1) int lmc) {
        SubnetManager sm =
                Fabrics.start(RandomFabrics.of(seed, switches, switches + 4), "routing_engine=dfsssp", "lmc=" + lmc);
        assertThat(sm.engine()).isEqualTo("dfsssp");
        assertThat(hasCreditLoop(sm)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ring-6", "torus-4x4"})
    void onlyUpdnAndDfssspAreSafeOnRingAndTorus(String name) {
        Topology topology = Fabrics.reference(name);
        assertThat(hasCreditLoop(Fabrics.start(topology))).isTrue();
        assertThat(hasCreditLoop(Fabrics.start(topology, "routing_engine=sssp")))
                .isTrue();
        assertThat(hasCreditLoop(Fabrics.start(topology, "routing_engine=dfsssp", "max_op_vls=3")))
                .isFalse();
        assertThat(hasCreditLoop(Fabrics.start(
                        topology,
                        "routing_engine=updn",
                        "root_guid_file=" + Prerequisites.reference("opensm/" + name + "/roots.txt"))))
                .isFalse();
        assertThat(Fabrics.start(topology, "routing_engine=dfsssp", "max_op_vls=1")
                        .fallbacks())
                .singleElement()
                .asString()
                .contains("1 data VL");
    }

    @Test
    void dfssspUsesItsSpareLanes() {
        SubnetManager sm = Fabrics.start(Fabrics.generated("fat-tree:k=4"), "routing_engine=dfsssp");
        List<Port> hosts = Fabrics.adapterPorts(sm.topology());
        assertThat(hosts.stream()
                        .flatMap(from -> hosts.stream().map(to -> sm.sl(sm.lid(from), sm.lid(to), 0)))
                        .distinct())
                .containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 6, 7);
    }

    @Property(tries = 30)
    void scatteringChangesRoutesAndKeepsTheBalance(@ForAll @IntRange(min = 1) int seed) {
        Topology tree = Fabrics.generated("fat-tree:leaves=6,spines=4,hosts_per_leaf=4");
        SubnetManager sm = Fabrics.start(tree, "scatter_ports=" + seed);
        assertThat(Fabrics.dump(sm))
                .isNotEqualTo(Fabrics.dump(Fabrics.start(tree)))
                .isEqualTo(Fabrics.dump(Fabrics.start(tree, "scatter_ports=" + seed)));
        assertThat(new RouteCounts(sm).tiers()).hasSize(2).allSatisfy(tier -> {
            assertThat(tier.routes().getMin()).isEqualTo(20);
            assertThat(tier.routes().getMax()).isEqualTo(20);
        });
    }

    @Property(tries = 100)
    void aSweepAfterALostCableMovesOnlyWhatItMust(@ForAll long seed, @ForAll @IntRange(max = 1) int lmc) {
        Topology whole = Fabrics.generated("fat-tree:leaves=4,spines=3,hosts_per_leaf=3");
        List<Port> uplinks = whole.links().stream()
                .filter(port -> port.node().isSwitch() && port.peer().node().isSwitch())
                .toList();
        Port lost = uplinks.get(new Random(seed).nextInt(uplinks.size()));
        SubnetManager before = Fabrics.start(whole, "lmc=" + lmc);
        SubnetManager after = Fabrics.start(whole, "lmc=" + lmc);
        after.sweep(whole.edit().uncable(lost).build());
        for (Port from : Fabrics.adapterPorts(whole)) {
            for (Port to : Fabrics.adapterPorts(whole)) {
                int dlid = before.lid(to) + lmc;
                List<Integer> old = Fabrics.route(before, from, dlid).stream()
                        .map(Port::index)
                        .toList();
                List<Integer> now = Fabrics.route(after, from, dlid).stream()
                        .map(Port::index)
                        .toList();
                assertThat(now).hasSameSizeAs(old);
                assertThat(now.equals(old))
                        .isEqualTo(!old.contains(lost.index())
                                && !old.contains(lost.peer().index()));
            }
        }
    }

    @Property(tries = 150)
    void afterAnyDamageEveryEngineConnectsWhatIsLeft(@ForAll long seed) {
        Random random = new Random(seed);
        Topology whole = random.nextBoolean() ? RandomFabrics.of(seed) : new RandomTree(seed).build();
        SubnetManager sm = Fabrics.start(
                whole,
                "routing_engine=" + List.of("minhop", "updn", "ftree", "dfsssp").get(random.nextInt(4)));
        Topology.Builder damaged = whole.edit();
        whole.links().stream().filter(link -> random.nextInt(6) == 0).forEach(damaged::uncable);
        sm.sweep(damaged.build());
        // Up/down routing promises no way between two hosts without a root in common.
        if (!Set.of("updn", "ftree").contains(sm.engine())) {
            assertThat(new RouteCounts(sm).routesByLength()[0]).isZero();
        }
        sm.sweep(whole);
        assertThat(Fabrics.dump(sm)).isEqualTo(Fabrics.dump(Fabrics.start(whole, sm.options())));
    }
}
