package io.ibemu.harness.internal.input;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.names.NodeNames;
import io.ibemu.core.kapi.wire.LinkFaults;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@code [[fault]]} table: what happens to a link or a switch, when, and for how long. */
public record ScheduledFault(long atPs, long lastsPs, Consumer<LinkFaults> begin, Consumer<LinkFaults> end) {
    private enum Action {
        DOWN,
        UP,
        DEGRADE,
        CORRUPT
    }

    static ScheduledFault read(Section section, NodeNames names) {
        section.find("name");
        long atPs = section.picos("at", 0);
        long lastsPs = section.picos("for", 0);
        Action action = section.choice("action", Action.DOWN);
        Optional<Setting> link = section.find("link");
        Optional<Setting> node = section.find("switch");
        if (link.isPresent() == node.isPresent()) {
            section.rejectUnknown();
            throw new InputException(
                    section.origin(),
                    "a fault needs one place; give either link = \"leaf0[9]\" or switch = \"spine0\"");
        }
        Node whole = node.map(name -> names.node(name.text(), name.origin())).orElse(null);
        List<Port> ports = whole != null
                ? whole.cabledPorts()
                : List.of(names.port(link.orElseThrow().text(), section.origin("link")));
        ScheduledFault fault = switch (action) {
            case DOWN, UP ->
                new ScheduledFault(
                        atPs,
                        lastsPs,
                        power(whole, ports, action == Action.DOWN),
                        power(whole, ports, action != Action.DOWN));
            case DEGRADE -> {
                LinkRate rate = FabricPlan.rate(section.require("rate"));
                yield new ScheduledFault(
                        atPs,
                        lastsPs,
                        faults -> ports.forEach(port -> faults.setRate(port, rate)),
                        faults -> ports.forEach(port -> faults.setRate(port, port.rate())));
            }
            case CORRUPT ->
                new ScheduledFault(
                        atPs,
                        lastsPs,
                        corruption(ports, section.require("share").decimal(0, 1)),
                        corruption(ports, 0));
        };
        section.rejectUnknown();
        return fault;
    }

    private static Consumer<LinkFaults> power(@Nullable Node whole, List<Port> ports, boolean down) {
        return whole != null
                ? faults -> faults.setNodeDown(whole, down)
                : faults -> faults.setLinkDown(ports.get(0), down);
    }

    private static Consumer<LinkFaults> corruption(List<Port> ports, double share) {
        return faults -> ports.forEach(port -> faults.setCorruption(port, share));
    }
}
