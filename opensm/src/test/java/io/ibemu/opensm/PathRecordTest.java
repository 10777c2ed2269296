package io.ibemu.opensm;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.testing.RandomFabrics;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.Bound.Selector;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathRecordTest {
    private static final int[] MTUS = {256, 512, 1024, 2048, 4096};

    private static Topology withRandomMtus(long seed) {
        Random random = new Random(seed);
        Topology topology = RandomFabrics.of(seed);
        Topology.Builder builder = topology.edit();
        topology.ports().forEach(port -> builder.mtuCap(port, MTUS[4 - random.nextInt(1 + random.nextInt(5))]));
        return builder.build();
    }

    @Property(tries = 200)
    void noAnswerExceedsItsPathOrBreaksItsSelectors(
            @ForAll long seed,
            @ForAll Selector mtuSelector,
            @ForAll @IntRange(max = 4) int mtuCode,
            @ForAll Selector rateSelector,
            @ForAll @IntRange(min = 2, max = 22) int rateCode) {
        SubnetManager sm = Fabrics.start(withRandomMtus(seed), "lmc=1");
        Bound mtu = new Bound(mtuSelector, MTUS[mtuCode]);
        Bound rate = new Bound(rateSelector, Codes.rateGbps(rateCode));
        List<Port> hosts = Fabrics.adapterPorts(sm.topology());
        for (Port to : hosts.subList(1, hosts.size())) {
            assertThat(sm.paths(hosts.get(0), to, PathFilter.ANY, 100)).hasSize(4);
            for (PathRecord path :
                    sm.paths(hosts.get(0), to, PathFilter.ANY.withMtu(mtu).withRate(rate), 100)) {
                assertThat(meets(path.mtuBytes() - mtu.value(), mtuSelector)).isTrue();
                assertThat(meets(rank(path.rateGbps()) - rank(rate.value()), rateSelector))
                        .isTrue();
                assertThat(Fabrics.route(sm, hosts.get(0), path.dlid()))
                        .isNotEmpty()
                        .allSatisfy(port -> {
                            assertThat(path.mtuBytes())
                                    .isLessThanOrEqualTo(Math.min(
                                            port.mtuCapBytes(), port.peer().mtuCapBytes()));
                            assertThat(rank(path.rateGbps()))
                                    .isLessThanOrEqualTo(rank(port.rate().nominalGbps()));
                        });
            }
        }
    }

    /** OpenSM puts the three 12-lane rates just above the 8-lane ones of their speed. */
    private static double rank(double gbps) {
        return gbps == 30 || gbps == 60 || gbps == 120 ? gbps * 2 / 3 + 1 : gbps;
    }

    private static boolean meets(double excess, Selector selector) {
        return switch (selector) {
            case GREATER_THAN -> excess > 0;
            case LESS_THAN -> excess < 0;
            case EXACTLY -> excess == 0;
            case BEST -> true;
        };
    }

    /** Two adapters back to back, the first of them a Tavor if its vendor is on the list. */
    private static Topology pair(int vendor) {
        Topology.Builder builder = Topology.builder();
        Node old = builder.add(new Node.Info(Node.Kind.ADAPTER, 0x10, 0, vendor, 23108, "old", 1));
        Node other = builder.add(new Node.Info(Node.Kind.ADAPTER, 0x20, 0, 0x2c9, 4119, "other", 1));
        return builder.cable(old.port(1), other.port(1), new LinkRate(4, LinkSpeed.SDR))
                .build();
    }

    private static int mtu(Topology topology, boolean quirks, Revision revision, PathFilter filter) {
        SubnetManager sm =
                SubnetManager.start(topology, Fabrics.options("enable_quirks=" + quirks), revision, new Notes());
        Optional<PathRecord> path = sm.path(1, 2, filter);
        assertThat(sm.multiPaths(
                        List.of(sm.port(1).orElseThrow()), List.of(sm.port(2).orElseThrow()), filter, 1))
                .isEqualTo(path.stream().toList());
        assertThat(sm.path(2, 1, filter).map(PathRecord::mtuBytes)).isEqualTo(path.map(PathRecord::mtuBytes));
        return path.map(PathRecord::mtuBytes).orElse(0);
    }

    @ParameterizedTest
    @CsvSource({
        ", 0, 2048, 1024, 1024",
        "BEST, 2048, 2048, 1024, 2048",
        "GREATER_THAN, 512, 2048, 1024, 1024",
        "GREATER_THAN, 1024, 2048, 2048, 0",
        "LESS_THAN, 4096, 2048, 1024, 1024",
        "EXACTLY, 2048, 2048, 2048, 2048",
        "EXACTLY, 512, 512, 512, 512"
    })
    void theTavorQuirkInItsRevisions(Selector selector, int asked, int before, int patch, int current) {
        PathFilter filter = selector == null ? PathFilter.ANY : PathFilter.ANY.withMtu(new Bound(selector, asked));
        for (int vendor : new int[] {0x2c9, 0x5ad, 0x66a, 0x8f1}) {
            assertThat(Stream.of(Revision.values()).map(revision -> mtu(pair(vendor), true, revision, filter)))
                    .containsExactly(before, patch, current);
        }
    }

    @Property
    void withoutQuirksOrATavorTheRevisionsAgree(
            @ForAll boolean quirks,
            @ForAll Revision revision,
            @ForAll Selector selector,
            @ForAll @IntRange(max = 4) int mtuCode) {
        Topology topology = pair(quirks ? 0x3ba : 0x2c9);
        PathFilter filter = PathFilter.ANY.withMtu(new Bound(selector, MTUS[mtuCode]));
        assertThat(mtu(topology, quirks, revision, filter)).isEqualTo(mtu(topology, false, Revision.BEFORE, filter));
    }

    @Test
    void packetLifeCanOnlyBeShortened() {
        SubnetManager sm = Fabrics.start(pair(0), "subnet_timeout=12");
        assertThat(Stream.of(0x0B, 0x0C, 0x4A, 0x85, 0x8D)
                        .map(field -> sm.path(1, 2, PathFilter.ANY.withPacketLife(Bound.ofLifeByte(field)))
                                .map(PathRecord::packetLife)
                                .orElse(-1)))
                .containsExactly(12, -1, 9, 5, -1);
    }

    @Test
    void aReversiblePathNeedsAWayBack(@TempDir Path folder) {
        Topology star = Fabrics.generated("star:hosts=2");
        Path tables = Fabrics.write(
                folder.resolve("lfts"), Fabrics.dump(Fabrics.start(star)).replaceAll("0x0001 .*", ""));
        SubnetManager sm = Fabrics.start(star, "routing_engine=file", "lfts_file=" + tables);
        int other = sm.lid(Fabrics.adapterPorts(star).get(1));
        assertThat(sm.path(1, other, PathFilter.ANY)).isPresent();
        assertThat(sm.path(1, other, PathFilter.ANY.withReversible())).isEmpty();
    }

    @Test
    void aFailoverPairSharesNoEndAndTakesTheShortWay() {
        SubnetManager sm = Fabrics.start(Fabrics.generated("fat-tree:leaves=2,spines=1,hosts_per_leaf=2"));
        List<Port> hosts = Fabrics.adapterPorts(sm.topology());
        assertThat(sm.multiPaths(
                        List.of(hosts.get(0), hosts.get(2)), List.of(hosts.get(3), hosts.get(1)), PathFilter.ANY, 2))
                .map(path -> List.of(
                        sm.port(path.slid()).orElseThrow(), sm.port(path.dlid()).orElseThrow()))
                .containsExactly(hosts.subList(0, 2), hosts.subList(2, 4));
        assertThat(sm.multiPaths(hosts.subList(0, 2), hosts, PathFilter.ANY, 7))
                .hasSize(7)
                .doesNotHaveDuplicates();
    }
}
