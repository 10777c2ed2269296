package io.ibemu.harness.internal.input;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.names.PortSelector;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@code [[fault]]} table: what happens to some links or a switch, when, and until when.
 *
 * @param name empty if it has none
 * @param endPs {@link #NEVER} if it is not undone
 * @param node the switch, if it is one that the fault befalls
 * @param ports one end of each cable that it befalls
 */
public record ScheduledFault(
        String name,
        Origin origin,
        long atPs,
        long endPs,
        @Nullable Node node,
        List<Port> ports,
        Effect effect) {
    public static final long NEVER = Long.MAX_VALUE;

    public static final Comparator<LinkRate> SLOWEST_FIRST = Comparator.comparingDouble(LinkRate::dataBitsPerSecond);

    /** What a fault does. {@code UP} lifts the earlier faults of its place. */
    public enum Action {
        DOWN,
        UP,
        DEGRADE,
        CORRUPT
    }

    /**
     * An action and its measure.
     *
     * @param rate what a degraded link trains at
     * @param share the part of the packets that are corrupted
     */
    public record Effect(Action action, @Nullable LinkRate rate, double share) {}

    static ScheduledFault read(Section section, PortSelector names) {
        String name = section.string("name", "");
        long atPs = section.picos("at", 0);
        long endPs = section.find("for").map(lasts -> atPs + lasts.picos()).orElse(NEVER);
        Action action = section.choice("action", Action.DOWN);
        boolean ofLinks = section.has("link");
        Optional<Setting> named = section.find("switch");
        if (ofLinks == named.isPresent()) {
            section.rejectUnknown();
            throw new InputException(
                    section.origin(),
                    "a fault needs one place; give either link = \"leaf0[9]\" or switch = \"spine0\"");
        }
        Node node = named.map(given -> names.node(given.text(), given.origin())).orElse(null);
        List<Port> ports = node != null ? node.cabledPorts() : oneEndOfEach(PortTables.select(section, "link", names));
        LinkRate rate = action == Action.DEGRADE ? lowerRate(section.require("rate"), ports) : null;
        double share = action == Action.CORRUPT ? section.require("share").decimal(0, 1) : 0;
        section.rejectUnknown();
        return new ScheduledFault(name, section.origin(), atPs, endPs, node, ports, new Effect(action, rate, share));
    }

    public boolean is(Action action) {
        return effect.action() == action;
    }

    public boolean holdsAt(long timePs) {
        return atPs <= timePs && timePs < endPs;
    }

    private static List<Port> oneEndOfEach(List<Port> ports) {
        Set<Port> cables = new HashSet<>();
        return ports.stream().filter(port -> cables.add(PortTables.cable(port))).toList();
    }

    private static LinkRate lowerRate(Setting given, List<Port> ports) {
        LinkRate rate = FabricPlan.rate(given);
        LinkRate fastest = ports.isEmpty()
                ? rate
                : Collections.max(ports.stream().map(Port::rate).toList(), SLOWEST_FIRST);
        if (SLOWEST_FIRST.compare(rate, fastest) > 0) {
            throw new InputException(
                    given.origin(),
                    "a " + fastest + " cable cannot degrade to " + rate
                            + ", which is faster; give a lower rate, or change the cable in a [[fabric.port]] table");
        }
        return rate;
    }
}
