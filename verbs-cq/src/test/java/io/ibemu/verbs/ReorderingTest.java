package io.ibemu.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.subnet.AdaptiveRouting;
import io.ibemu.core.subnet.PortChoice;
import io.ibemu.core.subnet.PortGroups;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** RC over switches that send each packet by any of three spines, of which one is 50 times slower than another. */
class ReorderingTest {

    private static final class AnyPort implements PortChoice {
        @Override
        public String name() {
            return "any";
        }

        @Override
        public Chooser forSwitch() {
            return ports -> ports.random(ports.count());
        }
    }

    @Property(tries = 150)
    void rcDoesWhatItsRequestsSayOnceAndInOrder(
            @ForAll("steps") List<TrafficModel.Step> steps, @ForAll @IntRange(max = 4) int kind) {
        Cluster.Builder builder = Cluster.on(subnet()).device("connectx-5");
        try (Cluster cluster = (kind == 0 ? builder.live() : builder).start()) {
            new TrafficModel(cluster).play(steps);
        }
    }

    @Provide
    Arbitrary<List<TrafficModel.Step>> steps() {
        return TrafficModel.steps();
    }

    @ParameterizedTest
    @CsvSource({
        "connectx-5, RDMA_WRITE, false, 3",
        "connectx-5, RDMA_READ, false, 3",
        "connectx-5, RDMA_WRITE, true, 1",
        "connectx-5, SEND, false, 1",
        "connectx-4, RDMA_WRITE, false, 1",
        "connectx-4, RDMA_READ, false, 1"
    })
    void onlyWhatMayBeReorderedIsSpreadAndNothingIsSentTwice(
            String device, Operation operation, boolean immediate, int spinesUsed) {
        try (Cluster cluster = Cluster.on(subnet()).device(device).start()) {
            End a = new End(cluster, "node0");
            End b = new End(cluster, "node1");
            End source = operation == Operation.RDMA_READ ? b : a;
            End target = source == a ? b : a;
            source.fillWithNoise();
            a.connect(b, QueuePair.Retries.DEFAULT);
            b.receive(7, 0, End.REGION_BYTES);
            SendRequest request = a.write(1, b, End.REGION_BYTES);
            request.operation = operation;
            request.hasImmediate = immediate;
            a.post(request);
            a.expect(1, Status.SUCCESS);

            TwoHosts.assertCopied(source, 0, target, 0, End.REGION_BYTES);
            List<Long> sent = uplinks(source.device.port().peer().node())
                    .map(port -> cluster.counters(port).get("port_xmit_packets"))
                    .filter(packets -> packets > 0)
                    .toList();
            assertThat(sent).hasSize(spinesUsed);
            assertThat(sent.stream().mapToLong(Long::longValue).sum()).isEqualTo(End.REGION_BYTES / 4096);
            assertThat(cluster.counters(source == a ? "node1" : "node0").get("out_of_order") > 0)
                    .isEqualTo(spinesUsed > 1);
        }
    }

    private static Subnet subnet() {
        Topology whole =
                Topologies.generate("fat-tree:leaves=2,spines=3,hosts_per_leaf=1", new LinkRate(4, LinkSpeed.EDR));
        Topology.Builder edit = whole.edit();
        List<Port> uplinks =
                uplinks(whole.hosts().get(0).defaultPort().peer().node()).toList();
        edit.cable(uplinks.get(0), uplinks.get(0).peer(), new LinkRate(1, LinkSpeed.SDR));
        edit.cable(uplinks.get(1), uplinks.get(1).peer(), new LinkRate(4, LinkSpeed.DDR));
        Subnet plain = CoreModule.shortestPathSubnet(edit.build());
        AdaptiveRouting rule = new AdaptiveRouting(1, true, 0, new AnyPort());
        return (Subnet) Proxy.newProxyInstance(
                Subnet.class.getClassLoader(),
                new Class<?>[] {Subnet.class},
                (self, method, arguments) -> switch (method.getName()) {
                    case "forCluster" -> self;
                    case "adaptiveRouting" -> Optional.of(rule);
                    case "portGroups" -> groups(plain, (Node) arguments[0]);
                    default -> method.invoke(plain, arguments);
                });
    }

    /** A leaf reaches the other host by all its uplinks. */
    private static PortGroups groups(Subnet subnet, Node node) {
        Port first = node.port(1).peer();
        if (first.node().isSwitch()) {
            return PortGroups.NONE;
        }
        char[] groupByLid = new char[3];
        groupByLid[subnet.lid(first)] = 1;
        PortGroups.Group up = new PortGroups.Group(uplinks(node)
                .map(port -> new PortGroups.Exit(port.number(), 0, false))
                .toList());
        return new PortGroups(groupByLid, List.of(up), List.of());
    }

    private static Stream<Port> uplinks(Node leaf) {
        return leaf.cabledPorts().stream().filter(port -> port.peer().node().isSwitch());
    }
}
