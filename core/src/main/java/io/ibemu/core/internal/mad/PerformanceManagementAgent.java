package io.ibemu.core.internal.mad;

import io.ibemu.core.internal.state.PortRegisters;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Port;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The PMA of every node. A counter stops at the top of its field, and can be reset. */
final class PerformanceManagementAgent {
    private static final int DATA = 64;
    private static final int DATA_BYTES = 192;
    private static final int PORT_COUNTERS = 0x12;
    private static final int PORT_COUNTERS_EXTENDED = 0x1d;

    /** AllPortSelect, 64-bit counters without those for unicast and multicast, and PortXmitWait. */
    private static final int CAPABILITIES = 0x100 | 0x400 | 0x1000;

    private static final int ALL_PORTS = 0xFF;

    /**
     * The counters that an emulated port can raise. A packet with no route is counted for the whole fabric, not by
     * port.
     */
    private enum Counter {
        LINK_DOWNED,
        RCV_ERRORS,
        XMIT_DISCARDS,
        XMIT_DATA,
        RCV_DATA,
        XMIT_PACKETS,
        RCV_PACKETS,
        XMIT_WAIT
    }

    /** A counter's place in an attribute, and its bit in CounterSelect, which CounterSelect2 continues. */
    private record Field(Counter counter, int offset, int bytes, int selectBit) {}

    private static final List<Field> BASIC = List.of(
            new Field(Counter.LINK_DOWNED, 7, 1, 2),
            new Field(Counter.RCV_ERRORS, 8, 2, 3),
            new Field(Counter.XMIT_DISCARDS, 14, 2, 6),
            new Field(Counter.XMIT_DATA, 24, 4, 12),
            new Field(Counter.RCV_DATA, 28, 4, 13),
            new Field(Counter.XMIT_PACKETS, 32, 4, 14),
            new Field(Counter.RCV_PACKETS, 36, 4, 15),
            new Field(Counter.XMIT_WAIT, 40, 4, 16));

    private static final List<Field> EXTENDED = List.of(
            new Field(Counter.XMIT_DATA, 8, 8, 0),
            new Field(Counter.RCV_DATA, 16, 8, 1),
            new Field(Counter.XMIT_PACKETS, 24, 8, 2),
            new Field(Counter.RCV_PACKETS, 32, 8, 3));

    private record Register(Port port, Field field) {}

    private final PortRegisters registers;
    private final Function<Port, PortCounters> counters;
    private final Map<Register, Long> totalsAtReset = new HashMap<>();

    PerformanceManagementAgent(PortRegisters registers, Function<Port, PortCounters> counters) {
        this.registers = registers;
        this.counters = counters;
    }

    /** Fills in the answer of the node that the MAD entered by a port, and returns the status. */
    int answer(Mad mad, Port arrival) {
        if (mad.method() != Mad.GET && mad.method() != Mad.SET) {
            return Mad.UNSUPPORTED;
        }
        return switch (mad.attribute()) {
            case Mad.CLASS_PORT_INFO -> {
                mad.blank(DATA, DATA_BYTES).put((byte) 1).put((byte) 1).putShort((short) CAPABILITIES);
                yield Mad.OK;
            }
            case PORT_COUNTERS -> answer(mad, arrival, BASIC);
            case PORT_COUNTERS_EXTENDED -> answer(mad, arrival, EXTENDED);
            default -> Mad.UNSUPPORTED;
        };
    }

    private int answer(Mad mad, Port arrival, List<Field> fields) {
        int number = mad.u8(DATA + 1);
        if (number != ALL_PORTS && number > arrival.node().portCount()) {
            return Mad.INVALID_FIELD;
        }
        List<Port> ports = number == ALL_PORTS
                ? arrival.node().cabledPorts()
                : List.of(
                        number == 0 && !arrival.node().isSwitch()
                                ? arrival
                                : arrival.node().port(number));
        char select = mad.body().getChar(DATA + 2);
        int toReset = mad.method() == Mad.SET ? mad.u8(DATA + 18) << 16 | select : 0;
        ByteBuffer data = mad.blank(DATA, DATA_BYTES).put(1, (byte) number).putChar(2, select);
        for (Field field : fields) {
            long value = 0;
            for (Port port : ports) {
                long total = read(port, field.counter());
                if ((toReset >> field.selectBit() & 1) != 0) {
                    totalsAtReset.put(new Register(port, field), total);
                }
                value += total - totalsAtReset.getOrDefault(new Register(port, field), 0L);
            }
            if (field.bytes() < Long.BYTES) {
                value = Math.min(value, (1L << (field.bytes() * Byte.SIZE)) - 1);
            }
            for (int i = field.bytes() - 1; i >= 0; i--, value >>>= Byte.SIZE) {
                data.put(field.offset() + i, (byte) value);
            }
        }
        return Mad.OK;
    }

    /** A counter's total, which never falls. */
    private long read(Port port, Counter counter) {
        if (!port.isCabled()) {
            return 0;
        }
        PortCounters counted = counters.apply(port);
        return switch (counter) {
            case LINK_DOWNED -> counted.linkDowned;
            case RCV_ERRORS -> counted.rcvErrors;
            case XMIT_DISCARDS -> counted.xmitDiscards;
            case XMIT_DATA -> counted.xmitWords;
            case RCV_DATA -> counted.rcvWords;
            case XMIT_PACKETS -> counted.xmitPackets;
            case RCV_PACKETS -> counted.rcvPackets;
            case XMIT_WAIT -> Math.round(counted.xmitWaitPs / tickPs(registers.rate(port)));
        };
    }

    /** Devices choose their tick. This one is a symbol time: that of one byte on one lane, 4 ns at SDR. */
    private static double tickPs(LinkRate rate) {
        return Byte.SIZE * Time.SECOND / rate.speed().dataBitsPerSecond();
    }
}
