package io.ibemu.harness.internal.input;

import io.ibemu.core.InputException;
import io.ibemu.core.Memo;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.names.PortSelector;
import io.ibemu.core.kapi.wire.CableDelays;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code [[fabric.port]]} tables, on top of {@code fabric.mtu_cap}. For each key, the last table to set it wins. */
public final class PortTables {
    /** Delays are no part of a topology, so runs that differ only in those share it. */
    private record Edits(
            Topology topology,
            Optional<Integer> mtuCap,
            Map<Port, Integer> mtuCaps,
            Map<Port, LinkRate> rates,
            Map<Port, Integer> lids)
            implements TopologyKey {
        boolean isEmpty() {
            return mtuCap.isEmpty() && mtuCaps.isEmpty() && rates.isEmpty() && lids.isEmpty();
        }

        Topology build() {
            Topology.Builder edited = topology.edit();
            mtuCap.ifPresent(edited::mtuCap);
            mtuCaps.forEach(edited::mtuCap);
            rates.forEach((cable, rate) -> edited.cable(cable, cable.peer(), rate));
            lids.forEach(edited::recordedLid);
            return edited.build();
        }
    }

    private final Edits edits;
    private final Map<Port, Long> delaysPs = new HashMap<>();
    private final Map<Port, Setting> lidSettings = new LinkedHashMap<>();

    PortTables(Section fabric, Topology topology, Notes notes) {
        edits = new Edits(
                topology,
                fabric.find("mtu_cap").map(Setting::mtuBytes),
                new HashMap<>(),
                new HashMap<>(),
                new HashMap<>());
        List<Section> tables = fabric.tables("port");
        if (!tables.isEmpty()) {
            PortSelector selector = new PortSelector(topology, notes);
            tables.forEach(table -> read(table, selector));
            lidSettings.forEach(this::refuseTakenLid);
        }
    }

    /** The topology with the MTUs, rates and LIDs that were set. */
    Topology apply(Memo memo) {
        return edits.isEmpty() ? edits.topology() : memo.get(edits, edits::build);
    }

    CableDelays delays() {
        return new CableDelays(delaysPs);
    }

    /** The ports that a key names, with one text or a list of them. */
    static List<Port> select(Section table, String key, PortSelector selector) {
        List<Setting> names = table.list(key);
        if (names.isEmpty()) {
            if (table.has(key)) {
                throw new InputException(table.origin(key), "the list is empty; name a port, as in \"leaf0[9]\"");
            }
            names = List.of(table.require(key));
        }
        return names.stream()
                .flatMap(name -> selector.select(name.text(), name.origin()).stream())
                .distinct()
                .toList();
    }

    /** The end that stands for a port's cable. */
    public static Port cable(Port port) {
        return port.index() < port.peer().index() ? port : port.peer();
    }

    private void read(Section table, PortSelector selector) {
        List<Port> ports = select(table, "name", selector);
        Optional<Integer> mtuCap = table.find("mtu_cap").map(Setting::mtuBytes);
        Optional<LinkRate> rate = table.find("link").map(FabricPlan::rate);
        Optional<Long> delayPs = table.find("link_delay").map(FabricPlan::delayPs);
        table.find("lid").ifPresent(lid -> number(ports, lid));
        table.rejectUnknown();
        for (Port port : ports) {
            mtuCap.ifPresent(bytes -> edits.mtuCaps().put(port, bytes));
            rate.ifPresent(link -> edits.rates().put(cable(port), link));
            delayPs.ifPresent(picos -> delaysPs.put(cable(port), picos));
        }
    }

    /** As if the topology file showed that LID. */
    private void number(List<Port> ports, Setting setting) {
        Port port = ports.get(0);
        if (ports.size() > 1 || port.node().isSwitch()) {
            throw new InputException(setting.origin(), "a LID is for one port of an adapter; name only one");
        }
        edits.lids().put(port, (int) setting.integer(1, Subnet.FIRST_MULTICAST_LID - 1));
        lidSettings.put(port, setting);
    }

    /** Once all tables are read, so that ports can trade their LIDs. */
    private void refuseTakenLid(Port port, Setting setting) {
        int lid = edits.lids().getOrDefault(port, 0);
        for (Port other : edits.topology().ports()) {
            if (!other.equals(port) && edits.lids().getOrDefault(other, other.recordedLid()) == lid) {
                throw setting.mustBe("a LID that is free, and " + other + " has this one");
            }
        }
    }
}
