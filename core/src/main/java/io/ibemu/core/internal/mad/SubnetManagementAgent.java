package io.ibemu.core.internal.mad;

import io.ibemu.core.internal.state.PortRegisters;
import io.ibemu.core.internal.state.SwitchTables;
import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.kapi.mad.SmpAttribute;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The half of every node's SMA that reads: it answers Get. Attributes are written into zeroed buffers. */
final class SubnetManagementAgent {
    static final int DATA = 64;

    static final int PKEYS_PER_BLOCK = 32;
    static final int PKEY_CAPACITY = 64;
    private static final int ENTRIES_PER_BLOCK = 32;
    static final int MULTICAST_CAPACITY = 1024;
    private static final int SM_STATE_MASTER = 3;

    private final PortRegisters ports;
    private final SwitchTables switches;
    private final PortInfo portInfo;

    SubnetManagementAgent(PortRegisters ports, SwitchTables switches) {
        this.ports = ports;
        this.switches = switches;
        portInfo = new PortInfo(ports);
    }

    /** Fills in the answer of the node that the MAD entered by a port, and returns the status. */
    int answer(Mad mad, Port arrival) {
        if (mad.method() != Mad.GET) {
            return Mad.UNSUPPORTED;
        }
        ByteBuffer data = mad.blank(DATA, SmpAttribute.BYTES);
        return SmpAttribute.withId(mad.attribute())
                .map(attribute -> get(attribute, mad.modifier(), arrival, data))
                .orElse(Mad.UNSUPPORTED);
    }

    int get(SmpAttribute attribute, int modifier, Port arrival, ByteBuffer data) {
        Node node = arrival.node();
        switch (attribute) {
            case NODE_DESCRIPTION -> description(node, data);
            case NODE_INFO -> nodeInfo(arrival, data);
            case GUID_INFO -> data.putLong(modifier == 0 ? arrival.guid() : 0);
            case PKEY_TABLE -> {
                int number = node.isSwitch() ? modifier >>> 16 : arrival.number();
                if (number > node.portCount()) {
                    return Mad.INVALID_FIELD;
                }
                pkeys(node.port(number), modifier & 0xFFFF, data);
            }
            case PORT_INFO, EXTENDED_PORT_INFO, SL_TO_VL_TABLE, VL_ARBITRATION_TABLE -> {
                return portAttribute(attribute, modifier, arrival, data);
            }
            case SWITCH_INFO, LINEAR_FORWARDING_TABLE, MULTICAST_FORWARDING_TABLE -> {
                return node.isSwitch() ? switchAttribute(attribute, modifier, node, data) : Mad.UNSUPPORTED;
            }
            case SM_INFO -> {
                if (!ports.isSm(arrival)) {
                    return Mad.UNSUPPORTED;
                }
                data.putLong(0, arrival.guid()).put(20, (byte) SM_STATE_MASTER);
            }
        }
        return Mad.OK;
    }

    /** On an adapter, number 0 stands for the port that the MAD entered by. */
    static Port portNamed(int number, Port arrival) {
        return number == 0 && !arrival.node().isSwitch()
                ? arrival
                : arrival.node().port(number);
    }

    private static void description(Node node, ByteBuffer data) {
        byte[] text = node.description().getBytes(StandardCharsets.UTF_8);
        data.put(0, text, 0, Math.min(text.length, SmpAttribute.BYTES));
    }

    private static void nodeInfo(Port arrival, ByteBuffer data) {
        Node.Info info = arrival.node().info();
        data.put((byte) 1) // BaseVersion
                .put((byte) 1) // ClassVersion
                .put((byte) (arrival.node().isSwitch() ? 2 : 1))
                .put((byte) info.portCount())
                .putLong(info.systemImageGuid())
                .putLong(info.guid())
                .putLong(arrival.guid())
                .putShort((short) PKEY_CAPACITY)
                .putShort((short) info.deviceId())
                .putInt(0) // Revision
                .putInt(arrival.number() << 24 | info.vendorId());
    }

    private void switchInfo(Node node, ByteBuffer data) {
        data.putShort((short) Subnet.FIRST_MULTICAST_LID) // LinearFDBCap
                .putShort((short) 0) // RandomFDBCap
                .putShort((short) MULTICAST_CAPACITY)
                .putShort((short) switches.topLid(node.index())) // LinearFDBTop
                .putShort(14, (short) PKEY_CAPACITY);
    }

    private void forwardingBlock(Node node, int block, ByteBuffer data) {
        for (int lid = block * SmpAttribute.BYTES; lid < (block + 1) * SmpAttribute.BYTES; lid++) {
            data.put((byte) switches.exit(node.index(), lid));
        }
    }

    private void pkeys(Port port, int block, ByteBuffer data) {
        ports.pkeys(port).stream()
                .skip((long) block * PKEYS_PER_BLOCK)
                .limit(PKEYS_PER_BLOCK)
                .forEach(pkey -> data.putShort(pkey.shortValue()));
    }

    private int switchAttribute(SmpAttribute attribute, int modifier, Node node, ByteBuffer data) {
        switch (attribute) {
            case SWITCH_INFO -> switchInfo(node, data);
            case LINEAR_FORWARDING_TABLE -> forwardingBlock(node, modifier & 0xFFFF, data);
            default -> multicastBlock(node, modifier & 0x1FF, modifier >>> 28, data);
        }
        return Mad.OK;
    }

    /** 32 MLIDs, each with a mask of one group of 16 ports. */
    private void multicastBlock(Node node, int block, int portGroup, ByteBuffer data) {
        int mlids = SmpAttribute.BYTES / Short.BYTES;
        for (int entry = 0; entry < mlids; entry++) {
            int mask = 0;
            for (int port : switches.multicastPorts(node.index(), Subnet.FIRST_MULTICAST_LID + block * mlids + entry)) {
                mask |= port / Short.SIZE == portGroup ? 1 << (port % Short.SIZE) : 0;
            }
            data.putShort((short) mask);
        }
    }

    private int portAttribute(SmpAttribute attribute, int modifier, Port arrival, ByteBuffer data) {
        Node node = arrival.node();
        int number = modifier & 0xFF;
        if (number > node.portCount()) {
            return Mad.INVALID_FIELD;
        }
        Port port = portNamed(number, arrival);
        PortQos qos = ports.qos(port);
        switch (attribute) {
            case PORT_INFO -> portInfo.write(port, arrival.number(), data);
            case SL_TO_VL_TABLE -> {
                List<Integer> vlBySl = qos.vlBySlFrom(modifier >> 8 & 0xFF);
                for (int sl = 0; sl < PortQos.SLS; sl += 2) {
                    data.put((byte) (vlBySl.get(sl) << 4 | vlBySl.get(sl + 1)));
                }
            }
            case VL_ARBITRATION_TABLE -> {
                // Blocks 1 and 2 are the low-priority table, 3 and 4 the high.
                int block = modifier >>> 16;
                List<PortQos.Turn> entries = block <= 2 ? qos.low() : qos.high();
                entries.stream()
                        .skip(block % 2 == 0 ? ENTRIES_PER_BLOCK : 0)
                        .limit(ENTRIES_PER_BLOCK)
                        .forEach(entry -> data.put((byte) entry.vl()).put((byte) entry.weightBlocks()));
            }
            default -> {
                int fdr10 = ports.hasLink(port) && ports.rate(port).speed() == LinkSpeed.FDR10 ? 1 : 0;
                data.putInt(4, fdr10).putInt(8, fdr10).putInt(12, fdr10); // supported, enabled, active
            }
        }
        return Mad.OK;
    }
}
