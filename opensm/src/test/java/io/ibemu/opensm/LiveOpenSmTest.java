package io.ibemu.opensm;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Notes;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.testing.RandomFabrics;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.internal.dfsssp.DeadlockFreeSssp;
import io.ibemu.opensm.internal.options.Key;
import io.ibemu.opensm.routing.RoutingJob;
import io.ibemu.opensm.routing.Unroutable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares with the installed OpenSM. {@code -Dibemu.fabrics=N} tries more fabrics, and {@code -Dibemu.seed=N} others. */
class LiveOpenSmTest {
    @TempDir
    Path folder;

    static LongStream seeds() {
        long first = Long.getLong("ibemu.seed", 0) & Integer.MAX_VALUE;
        return LongStream.range(first, first + Long.getLong("ibemu.fabrics", 6));
    }

    private void compare(Topology topology, Options options) throws IOException {
        RealOpenSm real = new RealOpenSm(Files.createTempDirectory(folder, "sweep"), topology, options);
        String tables = real.sweep();
        SubnetManager sm = Fabrics.start(topology, options);
        String engine = options.text("routing_engine").orElse("");
        assertThat(sm.engine()).as("engine for %s: %s", engine, sm.fallbacks()).isEqualTo(real.engine());
        Fabrics.assertTables(sm, tables, engine + " as " + sm.engine());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void dfssspNeedsAsManyLanes(long seed) throws Unroutable {
        Topology topology = seed % 2 == 0
                ? RandomFabrics.of(seed, 30 + (int) (seed % 40), 80)
                : Fabrics.generated("torus:dims=%dx%d".formatted(3 + seed % 5, 3 + seed % 3 * 2));
        Options options = Fabrics.options("routing_engine=dfsssp", "lmc=" + (seed % 3 == 2 ? 1 : 0));
        RealOpenSm real = new RealOpenSm(folder, topology, options);
        real.sweep();
        RoutingJob job = new RoutingJob(Fabrics.start(topology, options).graph(), options, new Notes(), List.of());
        assertThat(new DeadlockFreeSssp().route(job).layers()).isEqualTo(real.lanesNeeded());
    }

    @ParameterizedTest
    @ValueSource(strings = {"qdr-fdr10-2014.topo", "edr-lab-loopback-2016.topo", "sdr-tavor-2007.topo"})
    void realFabrics(String file) throws IOException {
        Topology read = Fabrics.real(file);
        Topology.Builder asIbsimHasIt = read.edit();
        Fabrics.adapterPorts(read)
                .forEach(port -> asIbsimHasIt.portGuid(port, port.node().guid() + port.number()));
        Topology topology = asIbsimHasIt.build();
        for (String engine : List.of("updn", "ftree", "dfsssp")) {
            compare(topology, Fabrics.options("routing_engine=" + engine));
        }
    }

    private String guidFile(String name, LongStream guids) {
        return Fabrics.guidFile(folder.resolve(name), guids);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void irregularFabrics(long seed) throws IOException {
        Random random = new Random(seed * 7919);
        Topology topology = RandomFabrics.of(seed, 3 + random.nextInt(14), 4 + random.nextInt(20));
        Options options = Fabrics.options(
                "lmc=" + seed % 3,
                "port_shifting=" + (seed % 2 == 1),
                "connect_roots=" + (seed % 4 == 3),
                "scatter_ports=" + (seed % 6 < 2 || seed % 6 == 4 ? 0 : 0x7654_3210L * seed % (1L << 32)),
                "guid_routing_order_no_scatter=" + (seed % 12 == 2),
                "port_profile_switch_nodes=" + (seed % 5 == 4));
        if (seed % 6 == 2) {
            options = options.with(
                    "guid_routing_order_file",
                    guidFile(
                            "order",
                            Fabrics.adapterPorts(topology).stream()
                                    .mapToLong(Port::guid)
                                    .filter(guid -> random.nextBoolean())));
        }
        compare(topology, options.with("routing_engine", "minhop"));
        compare(topology, options.with("routing_engine", "ftree,dfsssp"));
        compare(
                topology,
                options.with("routing_engine", "updn")
                        .with(
                                "root_guid_file",
                                guidFile(
                                        "roots",
                                        topology.switches().stream()
                                                .limit(1 + random.nextInt(3))
                                                .mapToLong(Node::guid))));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void filesAboutPorts(long seed) throws IOException {
        Random random = new Random(seed * 104_729);
        Topology topology = RandomFabrics.of(seed, 5 + random.nextInt(10), 10 + random.nextInt(20));
        StringBuilder weights = new StringBuilder("0x1 1 1\n");
        StringBuilder order = new StringBuilder();
        StringBuilder ignored = new StringBuilder();
        StringBuilder ids = new StringBuilder();
        for (Node sw : topology.switches()) {
            List<Port> ports = new ArrayList<>(sw.cabledPorts());
            Collections.shuffle(ports, random);
            weights.append(
                    "0x%x %d %d # why\n".formatted(sw.guid(), ports.get(0).number(), random.nextInt(4)));
            ignored.append(
                    "0x%x %d\n".formatted(sw.guid(), ports.get(ports.size() - 1).number()));
            ids.append("0x%x %d\n".formatted(sw.guid(), random.nextInt(1 << 20)));
            order.append("0x%x".formatted(sw.guid()));
            ports.stream().skip(1).forEach(port -> order.append(' ').append(port.number()));
            order.append('\n');
        }
        compare(
                topology,
                Fabrics.options(
                        "lmc=" + seed % 3,
                        "port_shifting=" + (seed % 4 == 3),
                        "routing_engine=" + (seed % 2 == 0 ? "minhop" : "updn"),
                        "root_guid_file="
                                + guidFile(
                                        "roots",
                                        LongStream.of(topology.switches().get(0).guid())),
                        "hop_weights_file=" + Fabrics.write(folder.resolve("weights"), weights.toString()),
                        "port_search_ordering_file=" + Fabrics.write(folder.resolve("order"), order.toString()),
                        "port_prof_ignore_file=" + Fabrics.write(folder.resolve("ignored"), ignored.toString()),
                        "ids_guid_file=" + Fabrics.write(folder.resolve("ids"), ids.toString())));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void treesWithoutARootFile(long seed) throws IOException {
        RandomTree tree = new RandomTree(seed);
        if (seed % 5 == 3) {
            tree.pullCable();
        }
        Topology topology = tree.build();
        Options options = Fabrics.options("connect_roots=" + (seed % 3 == 1));
        compare(topology, options.with("routing_engine", "ftree"));
        compare(topology, options.with("routing_engine", seed % 2 == 0 ? "updn" : "dfsssp"));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void damagedTreesWithARootFile(long seed) throws IOException {
        RandomTree tree = new RandomTree(~seed);
        for (int i = 0; i < seed % 4; i++) {
            tree.pullCable();
        }
        for (int i = 0; i < seed % 3; i++) {
            tree.addCrossLink();
        }
        compare(
                tree.build(),
                Fabrics.options(
                        "routing_engine=ftree",
                        "connect_roots=" + (seed % 2 == 1),
                        "quasi_ftree_indexing=" + (seed % 5 % 2 == 1),
                        "root_guid_file="
                                + guidFile("roots", tree.roots().stream().mapToLong(Node::guid))));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void treesWithServiceAndIoNodes(long seed) throws IOException {
        RandomTree tree = new RandomTree(seed + 1000);
        tree.addAdapter(tree.any(tree.any(tree.levels)));
        LongStream io = IntStream.range(0, 3)
                .mapToLong(i -> tree.addAdapter(tree.any(tree.roots())).guid());
        Options options = Fabrics.options(
                "routing_engine=ftree",
                "max_reverse_hops=" + seed % 3,
                "io_guid_file=" + guidFile("io", io),
                "cn_guid_file="
                        + guidFile("cn", tree.hosts.stream().skip(seed % 2).mapToLong(Port::guid)),
                "root_guid_file=" + guidFile("roots", tree.roots().stream().mapToLong(Node::guid)));
        Topology topology = tree.build();
        compare(topology, seed % 6 == 3 ? options.with("routing_engine", "dfsssp") : options);
    }

    @Test
    void openSmReadsBackWhatWeWrite() {
        Options options = Options.read(Prerequisites.shared("public/opensm-conf/scinet-2010.conf"), new Notes())
                .with("enable_quirks", "true")
                .with("lmc", "2")
                .with("routing_engine", "ftree,updn")
                .with("qos_vlarb_low", "1 : 8, 2 : 0x10");
        String rewritten = new RealOpenSm(folder, Fabrics.generated("star:hosts=2"), options).rewrite();
        assertThat(rewritten)
                .doesNotContainIgnoringCase("Unrecognized token")
                .doesNotContainIgnoringCase("Invalid Cached Option");
        assertThat(rewritten.lines())
                .contains(
                        "enable_quirks TRUE",
                        "lmc 2",
                        "routing_engine ftree,updn",
                        "qos_vlarb_low 1:8,2:16",
                        "qos_ca_high_limit 254",
                        "subnet_prefix 0x200104681f07b005");
    }

    @Test
    void sloppyLinesMeanTheSame() {
        RealOpenSm real = new RealOpenSm(folder, Fabrics.generated("star:hosts=2"), Options.defaults());
        Path file = Fabrics.write(folder.resolve("opensm.conf"), """
                lmc 1\r
                LMC 2\r
                lmc = 3
                lmc 4x
                \tscatter_ports   "010" # octal
                max_reverse_hops 65536
                max_op_vls +0x3
                routing_engine=ftree
                qos 'TRUE'
                sweep_on_trap true
                connect_roots TRUE
                connect_roots
                sweep_interval -1
                fdr10 3
                qos_high_limit 12abc
                qos_ca_high_limit 256
                dimn_ports_file /order
                """);
        Options ours = Options.read(file, new Notes());
        Options theirs = Options.read(Fabrics.write(folder.resolve("theirs"), real.rewrite()), new Notes());
        for (Key key : Key.values()) {
            String name = key.toString();
            if (key.kind() != Key.Kind.TEXT && key.defaultValue().matches("-?\\d\\w*")) {
                assertThat(ours.number(name)).as(name).isEqualTo(theirs.number(name));
            } else if (key != Key.PARTITION_CONFIG_FILE && key != Key.QOS_POLICY_FILE) {
                assertThat(ours.text(name)).as(name).isEqualTo(theirs.text(name));
            }
        }
    }
}
