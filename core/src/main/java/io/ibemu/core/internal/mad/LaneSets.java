package io.ibemu.core.internal.mad;

import io.ibemu.core.internal.state.PortRegisters;
import io.ibemu.core.kapi.mad.SubnetSetters;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.topology.Port;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Takes the Sets of a port's SL-to-VL and arbitration tables. Each returns false, with nothing changed, if it is malformed. */
final class LaneSets {
    private static final int LOW_BLOCK = 1;
    private static final int HIGH_BLOCK = 3;

    private final PortRegisters ports;
    private final SubnetSetters setters;

    /** A switch has a table for each pair of ports, and few of them differ. */
    private final Map<List<Integer>, List<Integer>> knownTables = new HashMap<>();

    LaneSets(PortRegisters ports, SubnetSetters setters) {
        this.ports = ports;
        this.setters = setters;
    }

    /** @param input the number of the port that packets enter a switch by */
    boolean setSlToVl(Port exit, int input, ByteBuffer data) {
        int inputs = exit.node().isSwitch() ? exit.node().portCount() + 1 : 1;
        if (input >= inputs) {
            return false;
        }
        List<Integer> given = new ArrayList<>();
        for (int sl = 0; sl < PortQos.SLS; sl++) {
            given.add(data.get(sl / 2) >> (sl % 2 == 0 ? 4 : 0) & 0xF);
        }
        List<Integer> table = knownTables.computeIfAbsent(given, List::copyOf);
        PortQos qos = ports.qos(exit);
        List<List<Integer>> byInput = IntStream.range(0, inputs)
                .mapToObj(number -> number == input ? table : qos.vlBySlFrom(number))
                .toList();
        boolean alike = byInput.stream().allMatch(table::equals);
        setters.setQos(
                exit,
                new PortQos(
                        byInput.get(0),
                        qos.high(),
                        qos.low(),
                        qos.highLimit(),
                        qos.headOfQueueLifePs(),
                        alike ? List.of() : byInput));
        return true;
    }

    /** A port holds only the first entries of each table, so it has no second blocks. */
    boolean setArbitration(Port port, int block, ByteBuffer data) {
        List<PortQos.Turn> turns = IntStream.range(0, PortInfo.LEAST_ARBITRATION_ENTRIES)
                .mapToObj(entry -> new PortQos.Turn(data.get(2 * entry) & 0xF, data.get(2 * entry + 1) & 0xFF))
                .toList();
        if (block != LOW_BLOCK && block != HIGH_BLOCK) {
            return false;
        }
        PortQos qos = ports.qos(port);
        setters.setQos(
                port,
                new PortQos(
                        qos.vlBySl(),
                        block == HIGH_BLOCK ? turns : qos.high(),
                        block == LOW_BLOCK ? turns : qos.low(),
                        qos.highLimit(),
                        qos.headOfQueueLifePs(),
                        qos.vlBySlByInput()));
        return true;
    }
}
