package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import io.ibemu.ipoib.IpInterface;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.SubnetManager;
import io.ibemu.verbs.Access;
import io.ibemu.verbs.Cluster;
import io.ibemu.verbs.CompletionQueue;
import io.ibemu.verbs.Counters;
import io.ibemu.verbs.Device;
import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.ProtectionDomain;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.VerbsException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a program gives a cluster and reads from it: its subnet, its parameters and its counters. */
class ClusterTest {
    private static final Duration SWEEP = Duration.ofMillis(150);
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final LinkRate EDR = new LinkRate(4, LinkSpeed.EDR);

    private final Topology star = Topologies.generate("star:hosts=4", EDR);

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void aSecondClusterStartsWholeAndLeavesTheFirstAlone(boolean live, boolean openSm) {
        Cluster.Builder builder = on(openSm ? Cluster.on(manager(star, "minhop")) : Cluster.on(star), live);
        try (Cluster first = builder.start()) {
            Device cut = first.device("node1");
            first.failLink(cut.port());
            first.sleep(SWEEP);
            try (Cluster second = builder.start()) {
                assertThat(second.topology().links()).hasSize(4);
                assertThat(write(second, 8)).isEqualTo(Status.SUCCESS);
                assertThatThrownBy(() -> first.device("node0").pathTo(cut.lid()))
                        .isInstanceOf(VerbsException.class);
            }
        }
    }

    @Test
    void aManagerAnswersForTheClusterThatLastStartedOrSwept() {
        SubnetManager sm = manager(star, "minhop");
        try (Cluster first = Cluster.on(sm).start();
                Cluster second = Cluster.on(sm).start()) {
            for (Cluster cluster : List.of(first, second, first)) {
                Port port = star.hosts().get(cluster == first ? 1 : 2).defaultPort();
                cluster.restoreLink(port);
                cluster.failLink(port);
                cluster.sleep(SWEEP);
                assertThat(sm.topology().links()).hasSize(3);
                assertThat(sm.reaches(port)).isFalse();
            }
        }
    }

    @Test
    void aSecondClusterHasNoneOfTheFirstsMulticastMembers() {
        SubnetManager sm = manager(star, "minhop");
        Node hub = star.switches().get(0);
        try (Cluster first = Cluster.on(sm).start()) {
            ping(first);
            assertThat(sm.multicastPorts(hub, Subnet.FIRST_MULTICAST_LID)).hasSize(2);
            Cluster.on(sm).start().close();
            assertThat(sm.multicastPorts(hub, Subnet.FIRST_MULTICAST_LID)).isEmpty();
        }
    }

    /** Each number pulls a cable, in one of two clusters. */
    @Property(tries = 20)
    void clustersOnOneManagerRouteAsIfEachHadItsOwn(
            @ForAll @Size(max = 8) List<@IntRange(max = 95) Integer> faults, @ForAll boolean layered) {
        Topology tree = Topologies.generate("fat-tree:k=4", EDR);
        String engine = layered ? "dfsssp" : "minhop";
        SubnetManager shared = manager(tree, engine);
        List<SubnetManager> own = List.of(manager(tree, engine), manager(tree, engine));
        List<Cluster> together =
                List.of(Cluster.on(shared).start(), Cluster.on(shared).start());
        List<Cluster> apart = own.stream().map(sm -> Cluster.on(sm).start()).toList();
        for (int fault : faults.stream().distinct().toList()) {
            for (Cluster cluster : List.of(together.get(fault % 2), apart.get(fault % 2))) {
                cluster.failLink(tree.links().get(fault / 2));
                cluster.sleep(SWEEP);
            }
            assertThat(tables(shared)).isDeepEqualTo(tables(own.get(fault % 2)));
        }
        assertThat(tables(shared.forCluster())).isDeepEqualTo(tables(manager(tree, engine)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void parametersReachTheDriversOfTheirHosts(boolean live) {
        try (Cluster cluster = on(Cluster.on(star), live)
                        .parameter("ib_ipoib.recv_queue_size", 1000)
                        .parameter("ipoib.mtu", 1500)
                        .parameter("node[1-2]", "ipoib.mtu", "1000")
                        .start();
                IpInterface a = IpInterface.on(cluster.device("node0")).up();
                IpInterface b = IpInterface.on(cluster.device("node1")).up()) {
            assertThat(List.of(a.mtuBytes(), b.mtuBytes())).containsExactly(1500, 1000);
            assertThat(cluster.notes()).anyMatch(note -> note.contains("recv_queue_size=1000 gives 1024 entries"));
        }
    }

    @ParameterizedTest
    @CsvSource({"false,256", "false,0", "true,256", "true,0"})
    void hfi1SendsByPioUpToItsThreshold(boolean live, int thresholdBytes) {
        try (Cluster cluster = on(Cluster.on(star), live)
                .device("omni-path-100")
                .parameter("hfi1.piothreshold", thresholdBytes)
                .start()) {
            assertThat(write(cluster, 64)).isEqualTo(Status.SUCCESS);
            assertThat(cluster.counters("node0").get("sdma_packets")).isEqualTo(thresholdBytes == 0 ? 1 : 0);
        }
    }

    @Test
    void aProfilesConstantAndTheCoresTakeEffect() {
        Cluster.Builder builder =
                Cluster.on(star).device("connectx-5").parameter("jitter", 0.0).parameter("cores", 1);
        try (Cluster usual = builder.start();
                Cluster slow = builder.parameter("profile.pcie.latency", "1ms").start()) {
            write(usual, 8);
            write(slow, 8);
            assertThat(slow.nowNs() - usual.nowNs()).isGreaterThan(1_000_000);
            ping(usual);
            assertThat(usual.counters("node1").list())
                    .filteredOn(counter -> counter.name().equals("busy_ns"))
                    .map(Counters.Counter::where)
                    .containsExactly("node1 cpu0");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            connectx-5    | ib_ipob.recv_queue_size  | 64   | did you mean 'ib_ipoib'?
            connectx-5    | core                     | 2    | did you mean 'cores'?
            connectx-5    | cores                    | 0    | is outside 1 to 4096
            connectx-5    | jitter                   | NaN  | is not a number from 0 to 100
            connectx-5    | profile.pcie.latancy     | 1us  | did you mean 'pcie.latency'?
            connectx-5    | ib_ipoib.recv_queue_szie | 64   | did you mean 'recv_queue_size'?
            connectx-5    | ib_ipoib.recv_queue_size | many | is not a whole number
            connectx-5    | ib_ipoib.nonsense        | 1    | would have no effect, so correct or remove it
            connectx-5    | cq.moderation            | off  | acts only on NVMe over Fabrics
            connectx-5    | ib_core.use_am           | 0    | acts only on NVMe over Fabrics
            connectx-5    | hfi1.num_sdma            | 8    | nothing in this cluster used hfi1.num_sdma
            omni-path-100 | hfi1.num_smda            | 8    | did you mean 'num_sdma'?
            omni-path-100 | sdma.selektion           | dlid | did you mean 'selection'?
            """)
    void noParameterIsPassedOverInSilence(String device, String key, String value, String message) {
        for (boolean live : List.of(false, true)) {
            assertThatThrownBy(() -> {
                        try (Cluster cluster = on(Cluster.on(star), live)
                                .device(device)
                                .parameter(key, value)
                                .start()) {
                            ping(cluster);
                        }
                    })
                    .hasMessageContaining(message);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void portsAndHostsCountUnderTheNamesOfResults(boolean live) {
        Cluster cluster = on(Cluster.on(star), live).device("connectx-5").start();
        Port port = cluster.device("node0").port();
        int packets = (1 << 16)
                / cluster.device("node0").pathTo(cluster.device("node1").lid()).mtuBytes();
        Counters before = cluster.counters(port);
        write(cluster, 1 << 16);

        Counters sent = cluster.counters(port);
        assertThat(before.get("port_xmit_packets")).isZero();
        assertThat(sent.get("port_xmit_packets")).isEqualTo(packets);
        assertThat(sent.get("port_xmit_bytes")).isBetween(1L << 16, (1L << 16) + 64L * packets);
        assertThat(cluster.counters(port.peer()).get("port_rcv_bytes")).isEqualTo(sent.get("port_xmit_bytes"));
        assertThat(cluster.counters("node0").get("pcie_to_device_busy_ns")).isPositive();

        ping(cluster);
        assertThat(cluster.counters("node1").get("rx_packets")).isPositive();
        assertThat(cluster.counters("node3").list()).isEmpty();
        assertThat(cluster.counters("node3").get("rx_packets")).isZero();
        assertThatThrownBy(() -> sent.get("port_xmit_packet"))
                .hasMessageContaining("did you mean 'port_xmit_packets'?");

        cluster.failLink(port);
        assertThat(cluster.counters(port).get("link_downed")).isEqualTo(1);
        cluster.close();
        assertThatThrownBy(() -> cluster.counters(port)).isInstanceOf(VerbsException.class);
        assertThatThrownBy(() -> cluster.counters("node0")).isInstanceOf(VerbsException.class);
    }

    private static Cluster.Builder on(Cluster.Builder builder, boolean live) {
        return live ? builder.live() : builder;
    }

    private static SubnetManager manager(Topology fabric, String engine) {
        return SubnetManager.start(
                fabric, Options.defaults().with("routing_engine", engine), Revision.CURRENT, new Notes());
    }

    private static byte[][] tables(Subnet subnet) {
        return subnet.topology().switches().stream()
                .map(subnet::forwardingTable)
                .toArray(byte[][]::new);
    }

    /** A datagram from node0 to node1, whose interfaces stay up. */
    private static void ping(Cluster cluster) {
        IpInterface a = IpInterface.on(cluster.device("node0")).up();
        IpInterface b = IpInterface.on(cluster.device("node1")).up();
        assertThat(a.send(5000, new InetSocketAddress(b.address(), 7), new byte[8]))
                .isTrue();
        assertThat(b.receive(PATIENCE)).isPresent();
    }

    /** An RDMA write from node0 to node1. */
    private static Status write(Cluster cluster, int bytes) {
        End from = End.on(cluster.device("node0"), bytes);
        End to = End.on(cluster.device("node1"), bytes);
        from.connect(to);
        to.connect(from);
        from.qp.postSend(
                new SendRequest().write(1, from.memory, 0, bytes).remote(to.memory.address(), to.memory.rkey()));
        return cluster.awaitCompletion(from.cq, PATIENCE).status;
    }

    private record End(Device device, MemoryRegion memory, CompletionQueue cq, QueuePair qp) {
        static End on(Device device, int bytes) {
            ProtectionDomain pd = device.allocateProtectionDomain();
            CompletionQueue cq = device.createCompletionQueue(4);
            return new End(
                    device,
                    pd.registerMemory(bytes, Access.values()),
                    cq,
                    pd.createQueuePair(QueuePair.Type.RC, cq, 1, cq, 1));
        }

        void connect(End peer) {
            qp.connect(device.pathTo(peer.device.lid()), peer.qp.number(), QueuePair.Retries.DEFAULT);
        }
    }
}
