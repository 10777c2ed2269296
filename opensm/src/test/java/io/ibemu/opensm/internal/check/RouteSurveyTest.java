package io.ibemu.opensm.internal.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.testing.RandomFabrics;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.SubnetManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RouteSurveyTest {
    @Property(tries = 30)
    void itFindsWhatFollowingEachPairWouldEvenInDamagedTables(@ForAll long seed) {
        SubnetManager sm = start(RandomFabrics.of(seed, 12, 30));
        Random random = new Random(seed);
        for (Node node : sm.topology().switches()) {
            byte[] table = sm.forwardingTable(node);
            for (int i = 0; i < 2 && table.length > 0; i++) {
                table[random.nextInt(table.length)] = (byte) random.nextInt(node.portCount() + 2);
            }
        }
        RouteSurvey survey = RouteSurvey.of(sm);
        List<Port> hosts = survey.hostPorts();
        double[] offered = new double[sm.topology().ports().size()];
        long unreachable = 0;
        for (Port from : hosts) {
            for (Port to : hosts) {
                List<Port> exits = from.equals(to) ? List.of(to.peer()) : exits(sm, from, to);
                if (exits.isEmpty()) {
                    unreachable++;
                    continue;
                }
                double rate =
                        Math.min(from.rate().dataBitsPerSecond(), to.rate().dataBitsPerSecond());
                exits.subList(0, exits.size() - 1).forEach(exit -> offered[exit.index()] += rate / (hosts.size() - 1));
            }
        }
        assertThat(survey.unreachablePairs()).isEqualTo(unreachable);
        for (Port link : sm.topology().links()) {
            for (Port port : List.of(link, link.peer())) {
                assertThat(survey.load(port))
                        .isCloseTo(offered[port.index()] / port.rate().dataBitsPerSecond(), within(1e-6));
            }
        }
    }

    @Test
    void aRouteCrossesAtMost64SwitchesAndGapsComeInOrderOfTheirSource() {
        RouteSurvey survey =
                RouteSurvey.of(start(Topologies.generate("ring:switches=200", new LinkRate(4, LinkSpeed.EDR))));
        int beyond = 200 - 1 - 2 * 63;
        assertThat(survey.unreachablePairs()).isEqualTo(200L * beyond);
        List<Gaps.Gap> gaps = survey.gaps();
        assertThat(gaps).hasSize(10_000);
        for (int i = 0; i < gaps.size(); i++) {
            assertThat(gaps.get(i).from()).hasToString("switch" + i / beyond);
        }
        assertThat(gaps.get(0).cause()).contains("passes 64 switches");
    }

    @Test
    void threadsFindWhatOneDoes() {
        SubnetManager sm = start(Topologies.generate("torus:dims=130x23", new LinkRate(4, LinkSpeed.EDR)));
        RouteSurvey one = new RouteSurvey(sm, (slids, dlid) -> 1, 1);
        RouteSurvey two = new RouteSurvey(sm, (slids, dlid) -> 1, 2);
        assertThat(two.unreachablePairs()).isPositive().isEqualTo(one.unreachablePairs());
        assertThat(two.gaps()).isEqualTo(one.gaps());
        assertThat(two.dependencies().loop())
                .isNotEmpty()
                .isEqualTo(one.dependencies().loop());
        assertThat(sm.topology().links()).allMatch(port -> two.load(port) == one.load(port));
    }

    /** Empty if the route does not arrive. */
    private static List<Port> exits(SubnetManager sm, Port from, Port to) {
        List<Port> exits = new ArrayList<>();
        Port entry = from.peer();
        while (entry.node().isSwitch() && exits.size() < 64) {
            int number = sm.forwardingTable(entry.node())[sm.lid(to)] & 0xFF;
            if (number > entry.node().portCount() || !entry.node().port(number).isCabled()) {
                break;
            }
            exits.add(entry.node().port(number));
            entry = entry.node().port(number).peer();
        }
        return entry.equals(to) ? exits : List.of();
    }

    private static SubnetManager start(Topology topology) {
        return SubnetManager.start(topology, Options.defaults(), Revision.CURRENT, new Notes());
    }
}
