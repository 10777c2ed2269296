package io.ibemu.harness.internal.cluster.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.SubnetManager;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiagnosticsServerTest {
    private static final Topology STAR = Topologies.generate("star:hosts=3", new LinkRate(4, LinkSpeed.QDR));

    @TempDir
    Path folder;

    /** Each sample is a command line, and what it printed against ibsim and OpenSM. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "dump_fts",
                "iblinkinfo",
                "ibroute-6",
                "ibtracert-1-8",
                "saquery-mcast-groups",
                "saquery-nr-9",
                "saquery-p-1-4",
                "saquery-p-1-9",
                "saquery-pr-exact-2048",
                "sminfo",
                "smpquery-nodeinfo-9"
            })
    void toolsPrintWhatTheyDoAgainstOpenSm(String name) throws Exception {
        Path fabric = Prerequisites.reference("opensm/tavor-mixed");
        String[] sample =
                Files.readString(fabric.resolve("samples/" + name + ".txt")).split("\n", 2);
        Topology topology = Topologies.read(fabric.resolve("fabric.topo"), new Notes())
                .edit()
                .mtuCap(2048)
                .build();
        try (Served served = new Served(topology, Options.defaults().with("enable_quirks", "TRUE"))) {
            assertThat(comparable(served.run(folder, "cx4-a", sample[0].substring("$ ".length()))))
                    .isEqualTo(comparable(sample[1]));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sdr-ranger-2011.topo.gz", "ndr-dgx-2025.topo.gz", "qdr-fdr10-2014.topo"})
    void ibnetdiscoverFindsARealFabricAgain(String file) throws Exception {
        Topology topology = Topologies.read(Prerequisites.shared("public/topologies/" + file), new Notes());
        try (Served served = new Served(topology, Options.defaults())) {
            Notes notes = new Notes();
            Topology found = Topologies.read(
                    Files.writeString(folder.resolve("found.topo"), served.run(folder, "", "ibnetdiscover")), notes);
            assertThat(notes.list()).isEmpty();
            assertThat(cables(found)).isEqualTo(cables(topology));
        }
    }

    @Test
    void perfqueryShowsSaturatesAndResetsCounters() throws Exception {
        Function<Port, PortCounters> counters = port -> {
            PortCounters counted = new PortCounters();
            counted.xmitWords = 5_000_000_000L;
            counted.xmitWaitPs =
                    Math.round(100 * port.number() * 8e12 / port.rate().speed().dataBitsPerSecond());
            return counted;
        };
        try (Served served = new Served(STAR, Options.defaults(), counters)) {
            assertThat(served.run(folder, "node1", "perfquery 2 3"))
                    .containsPattern("PortXmitData:\\.+4294967295\n")
                    .containsPattern("PortXmitWait:\\.+300\n");
            assertThat(served.run(folder, "node1", "perfquery -a 2")).containsPattern("PortXmitWait:\\.+600\n");
            assertThat(served.run(folder, "node1", "perfquery -x 2 3"))
                    .containsPattern("PortXmitData:\\.+5000000000\n");
            served.run(folder, "node1", "perfquery -R 2 3");
            assertThat(served.run(folder, "node1", "perfquery 2 3")).containsPattern("PortXmitWait:\\.+0\n");
        }
    }

    /** As the specification has it; ibsim gives port 0 here. */
    @Test
    void aSwitchNamesThePortThatAQueryCameInBy() throws Exception {
        try (Served served = new Served(STAR, Options.defaults())) {
            assertThat(served.run(folder, "node2", "smpquery nodeinfo 2")).containsPattern("LocalPort:\\.+3\n");
        }
    }

    @Test
    void answersForTheOtherRecordsAndTables() throws Exception {
        Options qos = Options.defaults().with("qos", "TRUE").with("qos_vlarb_low", "3:77");
        try (Served served = new Served(STAR, qos)) {
            assertThat(served.run(folder, "node1", "smpquery vlarb 2 1")).contains("0x4D");
            assertThat(served.run(folder, "node1", "smpquery sl2vl 1")).contains("| 6| 7| 0| 1|");
            assertThat(served.run(folder, "node1", "smpquery pkeys 1")).contains("0: 0xffff 0x0000");
            assertThat(served.run(folder, "node1", "ibstat")).contains("Rate: 40", "SM lid: 1", "State: Active");
            assertThat(served.run(folder, "node1", "saquery -s")).containsPattern("EndPortLid\\.+1\n");
            assertThat(served.run(folder, "node1", "saquery LR 2/3")).containsPattern("ToLID\\.+4\n");
            assertThat(served.run(folder, "node1", "saquery SWIR 2")).containsPattern("LinearFDBTop\\.+0x4\n");
            assertThat(served.run(folder, "node1", "saquery LFTR 2/0")).containsPattern("\\s4\\s+3\n");
            assertThat(served.run(folder, "node1", "saquery SMIR")).containsPattern("SMState\\.+3\n");
            assertThat(served.run(folder, "node1", "smpquery -G nodedesc 0x0200000100000201"))
                    .contains("node2");
        }
    }

    @Test
    void toolsLearnOfWhatIsNotThere() throws Exception {
        try (Served served = new Served(STAR, Options.defaults())) {
            assertThat(served.run(folder, "node0", "smpquery nodeinfo 99")).contains("failed");
            assertThat(served.run(folder, "node0", "saquery NR")).containsOnlyOnce("NodeRecord dump");
            served.run(folder, "nod1", "ibstat");
            assertThat(served.log).hasSize(2);
            assertThat(served.log.get(0)).contains("table was cut after record 1");
            assertThat(served.log.get(1)).contains("SIM_HOST", "did you mean 'node1'?");
        }
    }

    @Test
    void outlivesMalformedDatagramsAndClientsThatVanish() throws Exception {
        Random random = new Random(1);
        try (Served served = new Served(STAR, Options.defaults())) {
            int port = served.server.port();
            for (int client = 0; client < 30; client++) {
                try (DatagramSocket socket = new DatagramSocket(LoopbackPorts.address(0))) {
                    ByteBuffer connect =
                            ByteBuffer.allocate(Clients.MESSAGE_BYTES).order(ByteOrder.nativeOrder());
                    send(
                            socket,
                            port,
                            connect.putInt(0, 0xdeadbeef).putInt(8, 1).array());
                    for (int length : new int[] {0, Clients.MESSAGE_BYTES, Envelope.BYTES, 1000}) {
                        byte[] junk = new byte[length];
                        random.nextBytes(junk);
                        send(socket, port + client % 2, junk);
                    }
                }
            }
            assertThat(served.run(folder, "node2", "smpquery nodedesc 2")).contains("switch0");
        }
    }

    @Test
    void saysWhenItsPortIsTaken() throws Exception {
        try (Served served = new Served(STAR, Options.defaults())) {
            assertThatThrownBy(() -> DiagnosticsServer.open(
                            start(STAR),
                            CoreModule.managementAgents(start(STAR), idle -> new PortCounters()),
                            served.server.port(),
                            line -> {}))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("is taken");
        }
    }

    /** Leaves out what ibsim makes up, and no topology gives: supported rates, revisions, capacities and activity. */
    private static List<String> comparable(String output) {
        return output.lines()
                .map(line -> line.replaceAll("\\(( ?Could be.*| )\\)$|activity count \\d+", ""))
                .filter(line -> !line.matches("(?i)\\s*(revision|PartCap).*") && !line.contains("sim_connect"))
                .toList();
    }

    private static List<String> cables(Topology topology) {
        return topology.links().stream()
                .flatMap(port -> Stream.of(port, port.peer()))
                .map(port -> describe(port) + " " + describe(port.peer()) + " " + port.rate())
                .sorted()
                .toList();
    }

    private static String describe(Port port) {
        return port.node().info() + " " + port.number() + " " + port.guid() + " " + port.recordedLid();
    }

    private static SubnetManager start(Topology topology) {
        return SubnetManager.start(topology, Options.defaults(), Revision.CURRENT, new Notes());
    }

    private static void send(DatagramSocket socket, int port, byte[] bytes) throws Exception {
        socket.send(new DatagramPacket(bytes, bytes.length, LoopbackPorts.address(port)));
    }
}
