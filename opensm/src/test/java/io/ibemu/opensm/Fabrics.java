package io.ibemu.opensm;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.internal.tables.LftDump;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** What the tests of this module share. */
final class Fabrics {
    private Fabrics() {}

    static Topology reference(String name) {
        return Topologies.read(Prerequisites.reference("opensm/" + name + "/fabric.topo"), new Notes())
                .edit()
                .mtuCap(2048)
                .build();
    }

    static Topology real(String file) {
        return Topologies.read(Prerequisites.shared("public/topologies/" + file), new Notes());
    }

    static Topology generated(String spec) {
        return Topologies.generate(spec, new LinkRate(4, LinkSpeed.EDR));
    }

    /** Options from {@code key=value} pairs. */
    static Options options(String... settings) {
        Options options = Options.defaults();
        for (String setting : settings) {
            options = options.with(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        return options;
    }

    static SubnetManager start(Topology topology, Options options) {
        return SubnetManager.start(topology, options, Revision.CURRENT, new Notes());
    }

    static SubnetManager start(Topology topology, String... settings) {
        return start(topology, options(settings));
    }

    static List<Port> adapterPorts(Topology topology) {
        return topology.adapters().stream()
                .flatMap(adapter -> adapter.cabledPorts().stream())
                .toList();
    }

    /** The ports by which a packet leaves each node on its way; empty if it does not arrive. */
    static List<Port> route(SubnetManager sm, Port source, int dlid) {
        List<Port> route = new ArrayList<>(List.of(sm.topology().ports().get(source.index())));
        for (Port out = route.get(0); out.isCabled() && route.size() < 64; route.add(out)) {
            Node node = out.peer().node();
            if (!node.isSwitch()) {
                return sm.port(dlid).equals(Optional.of(out.peer())) ? route : List.of();
            }
            int port = sm.forwardingTable(node)[dlid] & 0xFF;
            if (port == Subnet.NO_ROUTE) {
                break;
            }
            out = node.port(port);
        }
        return List.of();
    }

    static String dump(SubnetManager sm) {
        StringBuilder text = new StringBuilder();
        LftDump.write(sm, text::append);
        return text.toString();
    }

    /** Compares the tables with a dump of OpenSM's, and shows the first line that differs. */
    static void assertTables(SubnetManager sm, String expected, String what) {
        List<String> ours = dump(sm).lines().toList();
        List<String> theirs = expected.lines().toList();
        String title = "";
        for (int i = 0; i < Math.min(ours.size(), theirs.size()); i++) {
            title = theirs.get(i).startsWith("Unicast") ? theirs.get(i) : title;
            if (!ours.get(i).equals(theirs.get(i))) {
                assertThat(ours.get(i)).as("%s, under %s", what, title).isEqualTo(theirs.get(i));
            }
        }
        assertThat(ours.size())
                .as("lines for %s", what)
                .isEqualTo(theirs.size())
                .isPositive();
    }

    static Path write(Path file, String text) {
        try {
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(Path file) {
        return TextFile.read(file, TextFile.LARGE_LIMIT_BYTES).text();
    }

    static String guidFile(Path file, LongStream guids) {
        return write(file, guids.mapToObj("0x%016x\n"::formatted).collect(Collectors.joining()))
                .toString();
    }
}
