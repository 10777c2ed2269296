package io.ibemu.core.internal.mad;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.internal.state.PortRegisters;
import io.ibemu.core.internal.state.SwitchTables;
import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.kapi.mad.SmpAttribute;
import io.ibemu.core.kapi.mad.SubnetSetters;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** The SMA as its manager meets it: it checks the whole of a Set, makes the change, and answers with what a Get then gives. */
final class SetAgent {
    private static final int VERSION = 1;
    private static final int MLIDS_PER_BLOCK = SmpAttribute.BYTES / Short.BYTES;

    /** In the modifier of a multicast block: what is neither the block nor the group of ports. */
    private static final int MULTICAST_RESERVED = 0x0FFF_FE00;

    /** A switch lifetime from this exponent on, which is OpenSM's default, is taken never to end. */
    private static final int USUAL_PACKET_LIFE = 18;

    private final PortRegisters ports;
    private final SwitchTables switches;
    private final SubnetSetters setters;
    private final SubnetManagementAgent reader;
    private final PortInfoSet portInfo;
    private final LaneSets lanes;
    private long changes;

    SetAgent(PortRegisters ports, SwitchTables switches, SubnetSetters setters) {
        this.ports = ports;
        this.switches = switches;
        this.setters = setters;
        reader = new SubnetManagementAgent(ports, switches);
        portInfo = new PortInfoSet(ports, setters);
        lanes = new LaneSets(ports, setters);
    }

    static InputException notModelled(String deed, String keys) {
        return new InputException(
                Origin.NONE, "the subnet manager " + deed + ", which is not modelled; start it without " + keys);
    }

    long changes() {
        return changes;
    }

    /** Fills in the answer of the node that the MAD entered by a port, and returns the status. */
    int answer(Mad mad, Port arrival) {
        if (mad.method() != Mad.SET) {
            return reader.answer(mad, arrival);
        }
        if (mad.u8(0) != VERSION || mad.u8(2) != VERSION) {
            return Mad.BAD_VERSION;
        }
        SmpAttribute attribute = SmpAttribute.withId(mad.attribute()).orElse(null);
        if (attribute == null) {
            return Mad.UNSUPPORTED;
        }
        ByteBuffer before = ByteBuffer.allocate(SmpAttribute.BYTES);
        int readable = reader.get(attribute, mad.modifier(), arrival, before);
        if (readable != Mad.OK) {
            return readable;
        }
        // A request has no status, and in a directed one the direction and the hop pointer are 0 too.
        int status = mad.body().getInt(4) >>> 8 != 0
                ? Mad.INVALID_FIELD
                : set(
                        attribute,
                        mad.modifier(),
                        arrival,
                        mad.body().slice(SubnetManagementAgent.DATA, SmpAttribute.BYTES),
                        before.clear());
        ByteBuffer after = mad.blank(SubnetManagementAgent.DATA, SmpAttribute.BYTES);
        reader.get(attribute, mad.modifier(), arrival, after);
        changes += after.clear().equals(before.clear()) ? 0 : 1;
        return status;
    }

    /** The reader has found that the node has the attribute, and the port that the modifier names. */
    private int set(SmpAttribute attribute, int modifier, Port arrival, ByteBuffer data, ByteBuffer before) {
        Node node = arrival.node();
        return switch (attribute) {
            case PORT_INFO -> status(portInfo.set(named(modifier, arrival), data, before));
            case EXTENDED_PORT_INFO -> status(PortInfoSet.keepsFdr10(named(modifier, arrival), data, before));
            case SL_TO_VL_TABLE ->
                status(lanes.setSlToVl(node.isSwitch() ? named(modifier, arrival) : arrival, modifier >>> 8, data));
            case VL_ARBITRATION_TABLE -> status(lanes.setArbitration(named(modifier, arrival), modifier >>> 16, data));
            case PKEY_TABLE ->
                status(setPkeys(node.isSwitch() ? node.port(modifier >>> 16) : arrival, modifier & 0xFFFF, data));
            case SWITCH_INFO -> status(setSwitchInfo(node, data));
            case LINEAR_FORWARDING_TABLE -> status(setForwardingBlock(node, modifier, data));
            case MULTICAST_FORWARDING_TABLE -> status(setMulticastBlock(node, modifier, data));
            case NODE_DESCRIPTION, NODE_INFO, GUID_INFO, SM_INFO -> Mad.UNSUPPORTED;
        };
    }

    private static int status(boolean valid) {
        return valid ? Mad.OK : Mad.INVALID_FIELD;
    }

    private static Port named(int modifier, Port arrival) {
        return SubnetManagementAgent.portNamed(modifier & 0xFF, arrival);
    }

    /** A table ends at its last P_Key. An empty entry before that keeps the indices of the others. */
    private boolean setPkeys(Port port, int block, ByteBuffer data) {
        int first = block * SubnetManagementAgent.PKEYS_PER_BLOCK;
        if (first >= SubnetManagementAgent.PKEY_CAPACITY) {
            return false;
        }
        List<Integer> table = new ArrayList<>(ports.pkeys(port));
        table.addAll(Collections.nCopies(SubnetManagementAgent.PKEY_CAPACITY - table.size(), 0));
        for (int entry = 0; entry < SubnetManagementAgent.PKEYS_PER_BLOCK; entry++) {
            table.set(first + entry, (int) data.getChar(entry * Short.BYTES));
        }
        int length = table.size();
        while (length > 0 && table.get(length - 1) == 0) {
            length--;
        }
        setters.setPkeys(port, List.copyOf(table.subList(0, length)));
        return true;
    }

    private boolean setSwitchInfo(Node node, ByteBuffer data) {
        int topLid = data.getChar(6);
        if (topLid >= Subnet.FIRST_MULTICAST_LID) {
            return false;
        }
        if ((data.get(11) & 0xFF) >> 3 < USUAL_PACKET_LIFE) {
            throw notModelled("shortens the life of packets in switches", "packet_life_time");
        }
        setters.setTopLid(node, topLid);
        return true;
    }

    private boolean setForwardingBlock(Node node, int block, ByteBuffer data) {
        byte[] exits = new byte[SmpAttribute.BYTES];
        data.get(0, exits);
        for (byte exit : exits) {
            if (Byte.toUnsignedInt(exit) > node.portCount() && Byte.toUnsignedInt(exit) != Subnet.NO_ROUTE) {
                return false;
            }
        }
        if (block < 0 || block >= Subnet.FIRST_MULTICAST_LID / SmpAttribute.BYTES) {
            return false;
        }
        setters.setForwardingBlock(node, block, exits);
        return true;
    }

    /** 32 MLIDs, each with a mask of one group of 16 ports. */
    private boolean setMulticastBlock(Node node, int modifier, ByteBuffer data) {
        int firstGroup = (modifier & 0x1FF) * MLIDS_PER_BLOCK;
        int firstPort = (modifier >>> 28) * Short.SIZE;
        int maskBits = Math.min(Short.SIZE, node.portCount() + 1 - firstPort);
        if ((modifier & MULTICAST_RESERVED) != 0
                || firstGroup >= SubnetManagementAgent.MULTICAST_CAPACITY
                || maskBits <= 0
                || IntStream.range(0, MLIDS_PER_BLOCK).anyMatch(entry -> data.getChar(2 * entry) >> maskBits != 0)) {
            return false;
        }
        for (int entry = 0; entry < MLIDS_PER_BLOCK; entry++) {
            int mlid = Subnet.FIRST_MULTICAST_LID + firstGroup + entry;
            int mask = data.getChar(2 * entry);
            int[] before = switches.multicastPorts(node.index(), mlid);
            if (mask != 0 || before.length > 0) {
                IntStream others =
                        Arrays.stream(before).filter(port -> port < firstPort || port >= firstPort + Short.SIZE);
                IntStream given = IntStream.range(0, maskBits)
                        .filter(bit -> (mask >> bit & 1) != 0)
                        .map(bit -> firstPort + bit);
                setters.setMulticastPorts(
                        node, mlid, IntStream.concat(others, given).sorted().toArray());
            }
        }
        return true;
    }
}
