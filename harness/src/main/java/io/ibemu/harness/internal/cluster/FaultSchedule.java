package io.ibemu.harness.internal.cluster;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.kapi.wire.LinkFaults;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.ledger.ScenarioClock;
import io.ibemu.harness.internal.input.PortTables;
import io.ibemu.harness.internal.input.ScheduledFault;
import io.ibemu.harness.internal.input.ScheduledFault.Action;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Plays a scenario's faults. Whenever one begins or ends, its cables get the state that all faults then in effect give
 * them: down if any says so, at the lowest rate, and passing only the packets that every one lets pass.
 */
final class FaultSchedule {
    private final List<ScheduledFault> faults;

    /** By switch, or by the end of a cable that stands for it, in order of time. */
    private final Map<Object, List<ScheduledFault>> byPlace = new HashMap<>();

    FaultSchedule(List<ScheduledFault> faults) {
        this.faults = faults;
        for (ScheduledFault fault : faults) {
            for (Object place : places(fault)) {
                byPlace.computeIfAbsent(place, unused -> new ArrayList<>()).add(fault);
            }
        }
        for (List<ScheduledFault> ofPlace : byPlace.values()) {
            ofPlace.sort(Comparator.comparingLong(ScheduledFault::atPs));
        }
    }

    /** Puts the faults on the agenda of the wire's loop, and each sweep that they cause. Times count from now. */
    void start(ScenarioClock clock, LinkFaults links) {
        ScenarioClock.Alarm sweep = clock.alarm(() -> {});
        BiConsumer<ScheduledFault, Long> play = (fault, atPs) -> clock.after(atPs, () -> {
            update(fault, atPs, links);
            links.untilSweepPs().ifPresent(sweep::setAfter);
        });
        clock.onSkip(links::skipTime);
        for (ScheduledFault fault : faults) {
            play.accept(fault, fault.atPs());
            if (fault.endPs() != ScheduledFault.NEVER) {
                play.accept(fault, fault.endPs());
            }
        }
    }

    /** Tells of the faults that played no part in a run of this length. */
    void noteIdle(long runPs, Notes notes) {
        for (ScheduledFault fault : faults) {
            String name = fault.name().isEmpty() ? "this fault" : "fault " + fault.name();
            if (fault.atPs() > runPs) {
                notes.add(
                        fault.origin(),
                        name + " never happened: it begins at " + Quantities.formatPicos((double) fault.atPs())
                                + ", and the run ended at " + Quantities.formatPicos((double) runPs)
                                + "; set an earlier 'at', or make the workload longer");
            } else if (fault.is(Action.UP) && !mendsAnything(fault)) {
                notes.add(
                        fault.origin(),
                        name + " mends nothing: 'up' lifts only earlier faults of the same link or switch");
            }
        }
    }

    private boolean mendsAnything(ScheduledFault up) {
        return places(up).stream()
                .flatMap(place -> ofPlace(place).stream().takeWhile(fault -> !fault.equals(up)))
                .anyMatch(fault -> !fault.is(Action.UP) && fault.holdsAt(up.atPs()));
    }

    private void update(ScheduledFault changed, long timePs, LinkFaults links) {
        Node node = changed.node();
        if (node != null) {
            links.setNodeDown(node, isDown(node, timePs));
        } else {
            changed.ports().forEach(port -> links.setLinkDown(port, isDown(PortTables.cable(port), timePs)));
        }
        for (Port port : changed.ports()) {
            LinkRate rate = port.rate();
            double share = 0;
            for (Object place :
                    List.of(PortTables.cable(port), port.node(), port.peer().node())) {
                for (ScheduledFault fault : inEffect(place, timePs)) {
                    LinkRate lower = fault.effect().rate();
                    rate = lower != null && ScheduledFault.SLOWEST_FIRST.compare(lower, rate) < 0 ? lower : rate;
                    share += (1 - share) * fault.effect().share();
                }
            }
            links.setRate(port, rate);
            links.setCorruption(port, share);
        }
    }

    private boolean isDown(Object place, long timePs) {
        return inEffect(place, timePs).stream().anyMatch(fault -> fault.is(Action.DOWN));
    }

    private List<ScheduledFault> inEffect(Object place, long timePs) {
        List<ScheduledFault> held = new ArrayList<>();
        for (ScheduledFault fault : ofPlace(place)) {
            if (fault.holdsAt(timePs) && fault.is(Action.UP)) {
                held.clear();
            } else if (fault.holdsAt(timePs)) {
                held.add(fault);
            }
        }
        return held;
    }

    private List<ScheduledFault> ofPlace(Object place) {
        return byPlace.getOrDefault(place, List.of());
    }

    private static List<?> places(ScheduledFault fault) {
        Node node = fault.node();
        return node != null
                ? List.of(node)
                : fault.ports().stream().map(PortTables::cable).toList();
    }
}
