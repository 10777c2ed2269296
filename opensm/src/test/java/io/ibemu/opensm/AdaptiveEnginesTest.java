package io.ibemu.opensm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.subnet.AdaptiveRouting;
import io.ibemu.core.subnet.PortGroups;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.kapi.OpenSmModule;
import io.ibemu.opensm.kapi.survey.FabricCheck;
import io.ibemu.opensm.kapi.survey.Finding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdaptiveEnginesTest {

    @ParameterizedTest
    @CsvSource({"ar_updn, updn", "ar_ftree, ftree"})
    void aTreeKeepsItsTablesAndGainsAllItsShortestPorts(String adaptive, String plain) {
        Topology tree = Fabrics.generated("fat-tree:k=4");
        SubnetManager sm = Fabrics.start(tree, "routing_engine=" + adaptive);
        assertThat(sm.engine()).isEqualTo(adaptive);
        assertThat(Fabrics.dump(sm)).isEqualTo(Fabrics.dump(Fabrics.start(tree, "routing_engine=" + plain)));

        List<Port> hosts = Fabrics.adapterPorts(tree);
        assertThat(ways(sm, hosts.get(0), hosts.get(1))).hasSize(1);
        assertThat(ways(sm, hosts.get(0), hosts.get(2))).hasSize(2).allMatch(way -> way.size() == 2);
        assertThat(ways(sm, hosts.get(0), hosts.get(15))).hasSize(4).allMatch(way -> way.size() == 4);
        // A leaf's 2 hosts send 14 fifteenths of their rate up 2 links.
        assertThat(check(sm).busiestLink().load()).isCloseTo(14.0 / 15, within(1e-6));
    }

    @Property(tries = 100)
    void everyWayThroughATreeArrivesAndNoneClosesALoop(@ForAll long seed, @ForAll boolean pulled) {
        RandomTree tree = new RandomTree(seed);
        if (pulled) {
            tree.pullCable();
        }
        SubnetManager sm = Fabrics.start(tree.build(), "routing_engine=ar_updn");
        Assume.that(sm.engine().equals("ar_updn"));
        assertThat(kinds(sm)).doesNotContain(Finding.Kind.CREDIT_LOOP);
        for (int pair = 0; pair < 5; pair++) {
            Port from = tree.any(tree.hosts);
            Port to = tree.any(tree.hosts);
            int links = Fabrics.route(sm, from, sm.lid(to)).size() - 2;
            Assume.that(links >= 0);
            assertThat(ways(sm, from, to)).isNotEmpty().allMatch(way -> way.size() == links);
        }
    }

    @Test
    void aSpineWithAFewHostsIsStillARoot() {
        SubnetManager sm = Fabrics.start(Fabrics.real("qdr-fdr10-2014.topo"), "routing_engine=ar_updn");
        assertThat(check(sm).busiestLink().load()).isLessThan(2.7);
    }

    @Test
    void aSpineThatHasLostACableIsStillARoot() {
        Topology whole = Fabrics.generated("fat-tree:leaves=4,spines=4,hosts_per_leaf=4");
        List<Port> hosts = Fabrics.adapterPorts(whole);
        Topology.Builder edit = whole.edit();
        edit.uncable(hosts.get(4).peer().node().port(5));
        hosts.subList(12, 16).forEach(edit::uncable);
        SubnetManager sm = Fabrics.start(edit.build(), "routing_engine=ar_updn");
        assertThat(ways(sm, hosts.get(0), hosts.get(4))).hasSize(3);
        assertThat(ways(sm, hosts.get(0), hosts.get(8))).hasSize(4);
    }

    /** The order of the steps holds whichever cables are missing. */
    @Property(tries = 60)
    void aDragonflyHasNoCreditLoopAndTakesAtMostOneDetour(
            @ForAll @IntRange(min = 2, max = 7) int groups,
            @ForAll @IntRange(min = 2, max = 3) int spines,
            @ForAll @IntRange(max = 3) int pulled,
            @ForAll Random random) {
        Topology whole =
                Fabrics.generated("dragonfly+:groups=" + groups + ",leaves=2,spines=" + spines + ",hosts_per_leaf=1");
        List<Port> inner = whole.links().stream()
                .filter(port -> port.node().isSwitch() && port.peer().node().isSwitch())
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(inner, random);
        Topology.Builder edit = whole.edit();
        inner.subList(0, pulled).forEach(edit::uncable);
        SubnetManager sm = Fabrics.start(edit.build(), "routing_engine=dfp");
        assertThat(pulled > 1 || sm.engine().equals("dfp")).isTrue();
        Assume.that(sm.engine().equals("dfp") && !kinds(sm).contains(Finding.Kind.ISLAND));

        assertThat(kinds(sm)).doesNotContain(Finding.Kind.CREDIT_LOOP, Finding.Kind.UNREACHABLE);
        List<Port> hosts = Fabrics.adapterPorts(whole);
        for (Port to : hosts) {
            assertThat(ways(sm, hosts.get(random.nextInt(hosts.size())), to))
                    .isNotEmpty()
                    .allMatch(way -> way.size() <= 6);
        }
    }

    @Test
    void detoursGetTheUpperHalfOfTheVlsOrAreNotTaken() {
        Topology fabric = Fabrics.generated("dragonfly+:groups=5,leaves=2,spines=2");
        List<Port> hosts = Fabrics.adapterPorts(fabric);
        SubnetManager sm = Fabrics.start(fabric, "routing_engine=dfp", "qos=TRUE");
        assertThat(sm.adaptiveRouting().orElseThrow().detourVlOffset()).isEqualTo(4);
        PortQos lanes = sm.qos(hosts.get(0).peer().node().port(3));
        assertThat(sm.qos(hosts.get(0).peer()).vlBySl()).contains(7);
        assertThat(lanes.vlBySl()).allMatch(vl -> vl < 4);
        assertThat(lanes.high()).contains(new PortQos.Turn(0, 4), new PortQos.Turn(4, 4));
        assertThat(hosts.stream()
                        .skip(4)
                        .flatMap(to -> ways(sm, hosts.get(0), to).stream())
                        .map(List::size)
                        .distinct())
                .containsOnly(3, 4, 6);

        SubnetManager oneVl = Fabrics.start(fabric, "routing_engine=dfp", "max_op_vls=1");
        assertThat(ways(oneVl, hosts.get(0), hosts.get(4))).isNotEmpty().allMatch(way -> way.size() == 3);
        assertThat(kinds(oneVl)).doesNotContain(Finding.Kind.CREDIT_LOOP);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fat-tree:k=4", "torus:dims=4x4,hosts_per_switch=3"})
    void dfpRefusesOtherFabrics(String shape) {
        assertThat(Fabrics.start(Fabrics.generated(shape), "routing_engine=dfp").fallbacks())
                .singleElement()
                .matches(fallback -> fallback.reason().contains("no Dragonfly+"));
    }

    @ParameterizedTest
    @CsvSource({
        "ar_mode=3, 65535, true",
        "ar_mode=0, 0, true",
        "ar_sl_mask=0x6, 6, true",
        "ar_transport_mask=0x8, 0, true",
        "shield_mode=0, 65535, false"
    })
    void theKeysDecideWhatIsSpread(String setting, int slMask, boolean heals) {
        Notes notes = new Notes();
        AdaptiveRouting rule = SubnetManager.start(
                        Fabrics.generated("fat-tree:k=4"),
                        Fabrics.options("routing_engine=ar_updn", setting),
                        Revision.CURRENT,
                        notes)
                .adaptiveRouting()
                .orElseThrow();
        assertThat(rule.slMask()).isEqualTo(slMask);
        assertThat(rule.healsItself()).isEqualTo(heals);
    }

    @ParameterizedTest
    @CsvSource({
        "port_choice=least_lode, least_load",
        "least_load.step=1, step_bytes",
        "least_load.step_bytes=0, from 1",
        "enable_ar_by_device_cap=FALSE, not modelled"
    })
    void aBadSettingIsRefused(String setting, String advice) {
        assertThatThrownBy(() -> Fabrics.start(Fabrics.generated("fat-tree:k=4"), "routing_engine=ar_updn", setting))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(advice);
    }

    private static FabricCheck check(SubnetManager sm) {
        return OpenSmModule.check(sm.topology(), sm, null, 10, new Notes());
    }

    private static List<Finding.Kind> kinds(SubnetManager sm) {
        return check(sm).findings().stream().map(Finding::kind).toList();
    }

    /** The links between switches of every way that the groups allow. It fails at a dead end. */
    private static List<List<Port>> ways(SubnetManager sm, Port from, Port to) {
        List<Port> ports = sm.topology().ports();
        List<List<Port>> found = new ArrayList<>();
        walk(sm, ports.get(from.index()).peer().node(), false, ports.get(to.index()), List.of(), found);
        return found;
    }

    private static void walk(
            SubnetManager sm, Node at, boolean onDetour, Port to, List<Port> way, List<List<Port>> found) {
        if (at.equals(to.peer().node())) {
            found.add(way);
            return;
        }
        List<PortGroups.Exit> exits = sm.portGroups(at).to(sm.lid(to), onDetour).exits();
        assertThat(exits).as("after %s", way).isNotEmpty();
        assertThat(way).hasSizeLessThan(10);
        for (PortGroups.Exit exit : exits) {
            Port port = at.port(exit.port());
            walk(
                    sm,
                    port.peer().node(),
                    exit.detours(),
                    to,
                    Stream.concat(way.stream(), Stream.of(port)).toList(),
                    found);
        }
    }
}
