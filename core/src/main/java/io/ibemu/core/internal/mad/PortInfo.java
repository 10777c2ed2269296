package io.ibemu.core.internal.mad;

import io.ibemu.core.internal.state.PortRegisters;
import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Port;
import java.nio.ByteBuffer;

/** Writes the PortInfo attribute. A topology gives only the active rate, so a port supports that and those below it. */
final class PortInfo {

    private static final int IS_SM = 0x2;
    private static final int SL_MAPPING = 0x40;
    private static final int EXTENDED_SPEEDS = 0x4000;
    private static final int HAS_CAPABILITY_MASK_2 = 0x8000;
    private static final int WIDTH_2X_HDR_AND_NDR = 0x10 | 0x20 | 0x400;
    private static final int SECOND_EXTENDED_SPEEDS_AND_XDR = 0x800 | 0x1000;

    /** LinkSpeedExtActive2, LinkSpeedExtSupported2 and LinkSpeedExtEnabled2, each with its bit for XDR. */
    private static final byte AT_XDR = 1 << 5 | 1 << 3 | 1;

    private static final int POLLING = 2;
    private static final int LINK_UP = 5;

    static final int VLS_0_TO_7 = 4;
    static final int LEAST_ARBITRATION_ENTRIES = 8;
    private static final int INFINITE_LIFETIME = 31;

    /** What a switch's port 0, and a port with no cable, show. */
    private static final LinkRate NO_LINK = new LinkRate(4, LinkSpeed.SDR);

    private final PortRegisters ports;

    PortInfo(PortRegisters ports) {
        this.ports = ports;
    }

    void write(Port port, int arrivalNumber, ByteBuffer data) {
        if (port.number() == 0 || !port.node().isSwitch()) {
            writeAddresses(port, data);
        }
        data.put(28, (byte) arrivalNumber);
        writeLink(port, data);
        writeVls(port, data);
    }

    private void writeAddresses(Port port, ByteBuffer data) {
        int isSm = ports.isSm(port) ? IS_SM : 0;
        data.putLong(8, ports.info(port).gidPrefix())
                .putShort(16, (short) ports.lid(port))
                .putShort(18, (short) ports.info(port).smLid())
                .putInt(20, isSm | SL_MAPPING | EXTENDED_SPEEDS | HAS_CAPABILITY_MASK_2)
                .put(34, (byte) ports.lmc(port))
                .put(50, (byte) 1) // GUIDCap
                .put(51, (byte) ports.info(port).subnetTimeout())
                .putShort(60, (short) (WIDTH_2X_HDR_AND_NDR | SECOND_EXTENDED_SPEEDS_AND_XDR));
    }

    private void writeLink(Port port, ByteBuffer data) {
        boolean up = ports.state(port) != PortState.DOWN;
        LinkRate rate = ports.hasLink(port) ? ports.rate(port) : NO_LINK;
        int width = switch (rate.width()) {
            case 1 -> 1;
            case 4 -> 2;
            case 8 -> 4;
            case 12 -> 8;
            default -> 16;
        };
        int speed = switch (rate.speed()) {
            case SDR -> 1;
            case DDR -> 2;
            default -> 4;
        };
        int extendedSpeed = switch (rate.speed()) {
            case FDR -> 1;
            case EDR, OPA -> 2;
            case HDR -> 4;
            case NDR, XDR, UNLIMITED -> 8;
            default -> 0;
        };
        data.put(29, (byte) (width | 1)) // LinkWidthEnabled
                .put(30, (byte) (width | 1)) // LinkWidthSupported
                .put(31, (byte) width)
                .put(32, nibbles(andBelow(speed), ports.state(port).code()))
                .put(33, nibbles(up ? LINK_UP : POLLING, POLLING))
                .put(35, nibbles(speed, andBelow(speed)))
                .put(56, rate.speed() == LinkSpeed.XDR ? AT_XDR : 0)
                .put(62, nibbles(extendedSpeed, andBelow(extendedSpeed)))
                .put(63, (byte) andBelow(extendedSpeed));
    }

    private void writeVls(Port port, ByteBuffer data) {
        PortQos qos = ports.qos(port);
        int linkMtu = Math.min(port.mtuCapBytes(), (ports.hasLink(port) ? port.peer() : port).mtuCapBytes());
        int lifetime = qos.headOfQueueLifePs() == 0
                ? INFINITE_LIFETIME
                : Long.numberOfTrailingZeros(qos.headOfQueueLifePs() / Codes.lifetimePs(0));
        data.put(36, nibbles(Codes.mtuCode(linkMtu), 0))
                .put(37, nibbles(VLS_0_TO_7, 0))
                .put(38, (byte) qos.highLimit())
                .put(39, (byte) Math.max(LEAST_ARBITRATION_ENTRIES, qos.high().size()))
                .put(40, (byte) Math.max(LEAST_ARBITRATION_ENTRIES, qos.low().size()))
                .put(41, (byte) Codes.mtuCode(port.mtuCapBytes()))
                .put(42, (byte) (port.node().isSwitch() ? lifetime : 0))
                .put(
                        43,
                        nibbles(
                                1
                                        + Integer.numberOfTrailingZeros(
                                                ports.info(port).dataVls()),
                                0));
    }

    private static int andBelow(int bit) {
        return Math.max(0, 2 * bit - 1);
    }

    private static byte nibbles(int high, int low) {
        return (byte) (high << 4 | low);
    }
}
