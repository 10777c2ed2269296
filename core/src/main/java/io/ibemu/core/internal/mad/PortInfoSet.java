package io.ibemu.core.internal.mad;

import io.ibemu.core.InputException;
import io.ibemu.core.internal.state.PortRegisters;
import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.mad.SubnetInfo;
import io.ibemu.core.kapi.mad.SubnetSetters;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Port;
import java.nio.ByteBuffer;

/**
 * Takes a Set of PortInfo, at the offsets at which {@link PortInfo} writes it. Fields that no packet here can feel are
 * passed over: the M_Key, the SL of SMPs, error thresholds, VLStallCount and the switches' check of P_Keys.
 */
final class PortInfoSet {
    /** In most fields: leave it as it is. */
    private static final int NO_CHANGE = 0;

    private static final int POLLING = 2;
    private static final int DISABLED = 3;
    private static final int EXTENDED_SPEEDS_OFF = 30;

    private final PortRegisters ports;
    private final SubnetSetters setters;

    PortInfoSet(PortRegisters ports, SubnetSetters setters) {
        this.ports = ports;
        this.setters = setters;
    }

    /**
     * Returns false, with nothing changed, if a field is out of range or the port cannot take the step to its new state.
     *
     * @param before what a Get gives
     */
    boolean set(Port port, ByteBuffer data, ByteBuffer before) {
        boolean isEnd = port.number() == 0 || !port.node().isSwitch();
        int vlsCode = high(data, 43);
        if ((isEnd && !hasSoundAddresses(data))
                || low(data, 32) > PortState.ACTIVE.code()
                || high(data, 33) > DISABLED
                || high(data, 36) > low(before, 41)
                || vlsCode > PortInfo.VLS_0_TO_7) {
            return false;
        }
        if (port.isCabled()) {
            requireSameLink(port, data, before);
        }
        PortState state = stateAfter(port, data);
        // The last check is the first change.
        if (state != ports.state(port) && !setters.setState(port, state)) {
            return false;
        }
        SubnetInfo info = ports.info(port);
        int dataVls = vlsCode == NO_CHANGE ? info.dataVls() : 1 << (vlsCode - 1);
        if (isEnd) {
            setters.setLid(port, data.getChar(16), lmc(data));
            setters.setSubnetInfo(
                    port, new SubnetInfo(data.getLong(8), data.getChar(18), dataVls, data.get(51) & 0x1F));
        } else {
            setters.setSubnetInfo(port, new SubnetInfo(info.gidPrefix(), info.smLid(), dataVls, info.subnetTimeout()));
        }
        long lifetimePs = isEnd ? 0 : Codes.lifetimePs(data.get(42) & 0x1F);
        PortQos qos = ports.qos(port);
        setters.setQos(
                port,
                new PortQos(qos.vlBySl(), qos.high(), qos.low(), data.get(38) & 0xFF, lifetimePs, qos.vlBySlByInput()));
        return true;
    }

    /** Takes a Set of Mellanox's ExtendedPortInfo, which has nothing to change. It returns false if that asks for an unknown speed. */
    static boolean keepsFdr10(Port port, ByteBuffer data, ByteBuffer before) {
        int enabled = data.get(11) & 0xFF;
        if (enabled == 0 && before.get(15) != 0) {
            throw rulesOutRate(port);
        }
        return enabled <= 1;
    }

    /** A switch's port 0 has no link, and takes no notice of the states that it is given. */
    private PortState stateAfter(Port port, ByteBuffer data) {
        if (port.isCabled() && high(data, 33) == POLLING) {
            return PortState.DOWN;
        }
        int code = port.number() == 0 ? NO_CHANGE : low(data, 32);
        return code == NO_CHANGE ? ports.state(port) : PortState.values()[code - 1];
    }

    private static boolean hasSoundAddresses(ByteBuffer data) {
        int lid = data.getChar(16);
        return lid != 0
                && lid < Subnet.FIRST_MULTICAST_LID
                && lid % (1 << lmc(data)) == 0
                && data.getChar(18) < Subnet.FIRST_MULTICAST_LID;
    }

    /** A link has the rate and the MTU of the topology, and does not train again at others. */
    private static void requireSameLink(Port port, ByteBuffer data, ByteBuffer before) {
        int extendedSpeeds = data.get(63) & 0x1F;
        int extendedSpeed = high(before, 62);
        boolean keepsSpeed = extendedSpeed == 0
                ? allows(low(data, 35), high(before, 35))
                : extendedSpeeds != EXTENDED_SPEEDS_OFF && allows(extendedSpeeds, extendedSpeed);
        if (!keepsSpeed || !allows(data.get(29), before.get(31))) {
            throw rulesOutRate(port);
        }
        if (high(data, 36) != NO_CHANGE && high(data, 36) != high(before, 36)) {
            throw SetAgent.notModelled(
                    "gives the link at " + port + " another MTU than its ports have", "that, and set fabric.mtu_cap");
        }
        if (high(data, 33) == DISABLED) {
            throw SetAgent.notModelled("disables " + port, "that, and take the cable out of the topology");
        }
    }

    private static InputException rulesOutRate(Port port) {
        return SetAgent.notModelled(
                "has the " + port.rate() + " link at " + port + " train at another rate",
                "force_link_speed, force_link_speed_ext, force_link_width and fdr10, and give the topology the rates that result");
    }

    private static boolean allows(int enabledMask, int activeBit) {
        return enabledMask == NO_CHANGE || (enabledMask & activeBit) != 0;
    }

    private static int lmc(ByteBuffer data) {
        return data.get(34) & 0x7;
    }

    private static int high(ByteBuffer data, int offset) {
        return data.get(offset) >> 4 & 0xF;
    }

    private static int low(ByteBuffer data, int offset) {
        return data.get(offset) & 0xF;
    }
}
