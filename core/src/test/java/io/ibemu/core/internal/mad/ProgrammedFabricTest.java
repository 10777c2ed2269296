package io.ibemu.core.internal.mad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.mad.BareFabric;
import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.mad.SmpAttribute;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sets from node0, by directed route, to itself and to its switch. */
class ProgrammedFabricTest {
    private static final Topology STAR = Topologies.generate("star:hosts=2", new LinkRate(4, LinkSpeed.EDR));
    private static final Port HOST = STAR.smPort();
    private static final int DATA = 64;
    private static final int PERMISSIVE_LID = 0xFFFF;

    private static final int SWITCH_INFO = 0x12;
    private static final int PORT_INFO = 0x15;
    private static final int PKEYS = 0x16;
    private static final int SL_TO_VL = 0x17;
    private static final int ARBITRATION = 0x18;
    private static final int FORWARDING = 0x19;
    private static final int MULTICAST = 0x1b;

    @Test
    void portsStartInInitAndTablesEmpty() {
        BareFabric fabric = new ProgrammedFabric(STAR);
        assertThat(fabric.portsReachedFrom(HOST)).hasSize(4).allMatch(port -> fabric.state(port) == PortState.INIT);
        assertThat(get(fabric, SmpAttribute.LINEAR_FORWARDING_TABLE, 0, HOST.peer())
                        .array())
                .containsOnly((byte) Subnet.NO_ROUTE);
    }

    @Test
    void eachSoundSetTakesEffectButOnlyFromTheManager() {
        for (ByteBuffer set : soundSets()) {
            BareFabric fabric = new ProgrammedFabric(STAR);
            List<Object> before = state(fabric);
            Mad fromTool = new Mad(ByteBuffer.allocate(Mad.BYTES).put(0, set, 0, Mad.BYTES));
            fabric.agents().exchange(fromTool, HOST, PERMISSIVE_LID);
            assertThat(status(fromTool)).isEqualTo(Mad.UNSUPPORTED);
            assertThat(state(fabric)).isEqualTo(before);

            assertThat(program(fabric, set)).isEqualTo(Mad.OK);
            assertThat(state(fabric)).isNotEqualTo(before);
            assertThat(fabric.changes()).isEqualTo(1);
        }
    }

    /** The index of a sound Set, and the one byte that spoils it. */
    @ParameterizedTest
    @CsvSource({
        "0, 0, 2", // base version
        "0, 2, 0", // class version
        "0, 4, 128", // direction
        "0, 6, 1", // hop pointer
        "0, 23, 2", // a port that the adapter lacks
        "0, 80, 192", // a multicast LID
        "0, 81, 5", // a LID that is not aligned for the LMC
        "0, 96, 4", // from Init straight to Active
        "0, 96, 9", // no state
        "0, 100, 96", // an MTU above the port's
        "0, 107, 80", // more VLs than the port's
        "1, 23, 2", // a third block of P_Keys
        "2, 22, 3", // an input that the switch lacks
        "3, 21, 5", // no block of an arbitration table
        "4, 22, 3", // a block past the unicast LIDs
        "4, 127, 3", // an exit that the switch lacks
        "5, 65, 8", // likewise
        "5, 23, 32", // a block past the switch's groups
        "6, 70, 192" // a top past the unicast LIDs
    })
    void aSetWithOneBadFieldIsRefusedWhole(int sound, int offset, int value) {
        BareFabric fabric = new ProgrammedFabric(STAR);
        List<Object> before = state(fabric);
        assertThat(program(fabric, soundSets().get(sound).put(offset, (byte) value)))
                .isNotEqualTo(Mad.OK);
        assertThat(state(fabric)).isEqualTo(before);
    }

    @Property(tries = 40, seed = "1")
    void aMadThatIsNotAcceptedChangesNothing(@ForAll long seed) {
        Random random = new Random(seed);
        BareFabric fabric = new ProgrammedFabric(STAR);
        List<Object> before = state(fabric);
        int refusals = 0;
        for (int i = 0; i < 50; i++) {
            List<ByteBuffer> sound = soundSets();
            ByteBuffer mad = sound.get(random.nextInt(sound.size()));
            for (int dirty = 1 + random.nextInt(random.nextBoolean() ? 4 : 40); dirty > 0; dirty--) {
                mad.put(random.nextInt(random.nextBoolean() ? 24 : 132), (byte)
                        random.nextInt(random.nextBoolean() ? 8 : 256));
            }
            boolean accepted;
            try {
                accepted = program(fabric, mad) == Mad.OK;
            } catch (InputException notModelled) {
                accepted = false;
            }
            List<Object> after = state(fabric);
            if (!accepted) {
                assertThat(after).isEqualTo(before);
                refusals++;
            }
            before = after;
        }
        assertThat(refusals).isPositive();
    }

    @Test
    void whatIsNotModelledIsRefusedInWords() {
        BareFabric fabric = new ProgrammedFabric(STAR);
        assertThatThrownBy(() -> program(fabric, soundSets().get(0).put(DATA + 29, (byte) 1)))
                .hasMessageContaining("force_link_width");
        assertThatThrownBy(() -> program(fabric, soundSets().get(0).put(DATA + 36, (byte) 0x30)))
                .hasMessageContaining("another MTU");
        assertThatThrownBy(() -> program(fabric, soundSets().get(6).put(DATA + 11, (byte) 8)))
                .hasMessageContaining("packet_life_time");
        assertThat(fabric.changes()).isZero();
    }

    private static List<ByteBuffer> soundSets() {
        return List.of(
                // LID 4 with LMC 1, Armed, and two VLs.
                set(0, PORT_INFO, 1)
                        .putShort(DATA + 16, (short) 4)
                        .put(DATA + 34, (byte) 1)
                        .put(DATA + 32, (byte) 3)
                        .put(DATA + 43, (byte) 0x20),
                set(0, PKEYS, 1).putShort(DATA, (short) 0x8001),
                set(1, SL_TO_VL, 1 << 8 | 2).put(DATA, (byte) 0x32),
                set(1, ARBITRATION, 1 << 16 | 2).putShort(DATA, (short) 0x0140),
                set(1, FORWARDING, 0).put(DATA + 4, (byte) 1),
                set(1, MULTICAST, 0).putShort(DATA, (short) 0b110),
                set(1, SWITCH_INFO, 0).putShort(DATA + 6, (short) 5).put(DATA + 11, (byte) (18 << 3)));
    }

    private static ByteBuffer set(int hops, int attribute, int modifier) {
        return ByteBuffer.allocate(Mad.BYTES)
                .put(0, new byte[] {1, (byte) Mad.DIRECTED_ROUTE, 1, Mad.SET})
                .put(7, (byte) hops)
                .putShort(16, (short) attribute)
                .putInt(20, modifier)
                .put(129, (byte) 1);
    }

    /** The status, or -1 if the MAD reached no agent. */
    private static int program(BareFabric fabric, ByteBuffer body) {
        Mad mad = new Mad(body);
        return !mad.isResponse() && fabric.program(mad, HOST, PERMISSIVE_LID) ? status(mad) : -1;
    }

    private static int status(Mad mad) {
        return mad.body().getChar(4) & 0x7FFF;
    }

    /** What Gets show of every port, and of the first blocks of every table. */
    private static List<Object> state(BareFabric fabric) {
        List<Object> state = new ArrayList<>(List.of(fabric.changes()));
        for (Port port : STAR.ports()) {
            int number = port.number();
            state.add(get(fabric, SmpAttribute.PORT_INFO, number, port));
            state.add(get(fabric, SmpAttribute.SWITCH_INFO, 0, port));
            for (int i = 0; i < 3; i++) {
                state.add(get(fabric, SmpAttribute.PKEY_TABLE, number << 16 | i, port));
                state.add(get(fabric, SmpAttribute.SL_TO_VL_TABLE, i << 8 | number, port));
                state.add(get(fabric, SmpAttribute.VL_ARBITRATION_TABLE, (i + 1) << 16 | number, port));
            }
            state.add(get(fabric, SmpAttribute.LINEAR_FORWARDING_TABLE, number, port));
            state.add(get(fabric, SmpAttribute.MULTICAST_FORWARDING_TABLE, number, port));
        }
        return state;
    }

    private static ByteBuffer get(BareFabric fabric, SmpAttribute attribute, int modifier, Port port) {
        ByteBuffer data = ByteBuffer.allocate(SmpAttribute.BYTES);
        fabric.agents().get(attribute, modifier, port, data);
        return data.clear();
    }
}
