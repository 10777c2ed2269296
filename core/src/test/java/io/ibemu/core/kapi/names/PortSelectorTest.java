package io.ibemu.core.kapi.names;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PortSelectorTest {
    /**
     * Node i has GUID 0x100 * (i + 1). Ports 1 and 2 of the switches make a ring, port 3 has an adapter, and port 4 has no
     * cable.
     */
    private static final Topology FABRIC = ring(
            List.of("leaf1", "leaf2", "leaf12", "leaf13", "MF0;top:SX6036/U1", "row 1, rack [2]", "twin", "twin"),
            List.of("n01 HCA-1", "n02 HCA-1", "n02 HCA-2", "n03.lab mlx5_0", "r1n1", "r2n1", "n1", "n12"));

    private final Notes notes = new Notes();

    private String select(String text) {
        return new PortSelector(FABRIC, notes)
                .select(text, Origin.of("name")).stream().map(Port::toString).collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            leaf1[2]                  | leaf1[2]
            leaf1 [ 02 ]              | leaf1[2]
            leaf1[2-3]                | leaf1[2] leaf1[3]
            leaf1[1, 3,1-1]           | leaf1[1] leaf1[3]
            leaf2                     | leaf2[1] leaf2[2] leaf2[3]
            leaf[2]                   | leaf2[1] leaf2[2] leaf2[3]
            leaf[12-13]               | leaf12[1] leaf12[2] leaf12[3] leaf13[1] leaf13[2] leaf13[3]
            leaf[1-2][2-3]            | leaf1[2] leaf1[3] leaf2[2] leaf2[3]
            leaf1[2-3][1]             | leaf12[1] leaf13[1]
            leaf1[1],top[2] n01       | leaf1[1] MF0;top:SX6036/U1[2] n01 HCA-1[1]
            n[01-03]                  | n01 HCA-1[1] n02 HCA-1[1] n02 HCA-2[1] n03.lab mlx5_0[1]
            n[01-02] HCA-1 n1         | n01 HCA-1[1] n02 HCA-1[1] n1[1]
            n02 HCA-[1-2][1] n03[1]   | n02 HCA-1[1] n02 HCA-2[1] n03.lab mlx5_0[1]
            n02:2,n02/1               | n02 HCA-2[1] n02 HCA-1[1]
            r[1-2]n[1]                | r1n1[1] r2n1[1]
            row 1, rack [2]           | row 1, rack [2][1] row 1, rack [2][2] row 1, rack [2][3]
            row 1, rack [2][1,3]      | row 1, rack [2][1] row 1, rack [2][3]
            0x800[1-2],0x901          | twin[1] twin[2] n01 HCA-1[1]
            0000:0000:0000:0100[3]    | leaf1[3]
            """)
    void selects(String text, String ports) {
        assertThat(select(text)).isEqualTo(ports);
        assertThat(notes.list()).isEmpty();
    }

    @Test
    void passesOverPortsWithoutACableAndSaysSo() {
        assertThat(select("leaf[1-2][3-4]")).isEqualTo("leaf1[3] leaf2[3]");
        assertThat(notes.list()).containsExactly("name: 'leaf[1-2][3-4]' passes over 2 ports without a cable");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            leaf1[4]        | 'leaf1' has no cable in port 4; choose from 1, 2, 3
            leaf1[1-5]      | 'leaf1' has no cable in port 5
            leaf1[0-3]      | 'leaf1' has no cable in port 0
            n1[2]           | to name nodes such as n12, put their whole numbers in the brackets
            leaf1[3-1]      | '3-1' is not a port's number or a rising range
            leaf1[1,]       | is not a port's number
            leaf[1-3]       | no node 'leaf3'
            leaf[1-3][1]    | no node 'leaf3'
            leaf[7-9]       | no node 'leaf7'
            lef1[3]         | no node 'lef1' in the topology; did you mean 'leaf1'?
            leaf[1-         | brackets do not match
            leaf[1-9999999] | more than 100000 names
            twin            | fits 2 nodes
            twin[1-2]       | fits 2 nodes
            n02[1]          | fits 2 nodes; name one, such as n02 HCA-1 or n02 HCA-2
            leaf1/3         | a switch's port goes in brackets; write leaf1[3]
            leaf[1-2]:3     | write leaf1[3]
            top/P2          | write top[2]
            leaf1 3         | a port goes in brackets, as in leaf0[3]
            n1[1] -> n12[1] | either end names a cable
            0x9999          | check the GUID
            ","             | names no port
            """)
    void refusesWithTheCause(String text, String cause) {
        assertThatThrownBy(() -> select(text))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(cause);
    }

    @Property(tries = 2000)
    void keepsTheMeaningOfASingleNameAndNeverCrashes(@ForAll("texts") String text) {
        List<Port> single;
        try {
            single = new NodeNames(FABRIC).ports(text, Origin.NONE);
        } catch (InputException notOneName) {
            single = List.of();
        }
        try {
            List<Port> ports = new PortSelector(FABRIC, new Notes()).select(text, Origin.of("name"));
            assertThat(ports).isNotEmpty().doesNotHaveDuplicates().allMatch(Port::isCabled);
            assertThat(single).isIn(List.of(), ports);
        } catch (InputException e) {
            assertThat(single).isEmpty();
            assertThat(e).hasMessageStartingWith("name: ");
        }
    }

    @Provide
    Arbitrary<String> texts() {
        Arbitrary<String> start = Arbitraries.of("leaf", "leaf1", "n", "n0", "n02", "top", "0x100", "row 1, rack ", "");
        Arbitrary<List<String>> rest = Arbitraries.of(
                        "[1]", "[2]", "[1-2]", "1", "2", "[", "]", "-", ",", " ", ":", "/", " HCA-1", "leaf2")
                .list()
                .ofMaxSize(4);
        return start.flatMap(name -> rest.map(parts -> name + String.join("", parts)));
    }

    private static Topology ring(List<String> switches, List<String> adapters) {
        Topology.Builder builder = Topology.builder();
        LinkRate rate = new LinkRate(4, LinkSpeed.EDR);
        Node[] ring = new Node[switches.size()];
        for (int i = 0; i < ring.length; i++) {
            ring[i] = builder.add(new Node.Info(Node.Kind.SWITCH, 0x100L * (i + 1), 0, 0, 0, switches.get(i), 4));
        }
        for (int i = 0; i < ring.length; i++) {
            long guid = 0x100L * (ring.length + i + 1);
            Node adapter = builder.add(new Node.Info(Node.Kind.ADAPTER, guid, 0, 0, 0, adapters.get(i), 1));
            builder.cable(ring[i].port(1), ring[(i + 1) % ring.length].port(2), rate);
            builder.cable(ring[i].port(3), adapter.port(1), rate);
        }
        return builder.build();
    }
}
