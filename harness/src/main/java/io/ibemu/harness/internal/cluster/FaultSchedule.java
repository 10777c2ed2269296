package io.ibemu.harness.internal.cluster;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.cluster.ledger.ScenarioClock;
import io.ibemu.harness.internal.input.ScheduledFault;
import io.ibemu.harness.internal.input.ScheduledFault.Action;
import io.ibemu.verbs.kapi.Testbed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Plays a scenario's faults. Whenever one begins or ends, its places get the state that all faults then in effect give
 * them: down if any says so, at the lowest rate, and passing only the packets that every one lets pass. Of each fault, only
 * the next beginning or end stands on the agenda.
 */
final class FaultSchedule {
    private final List<ScheduledFault> faults;
    private final FaultEffects effects;
    private final FaultListener listener;

    /** By node, by card, or by the end of a cable that stands for it. */
    private final Map<Object, List<ScheduledFault>> byPlace = new HashMap<>();

    private final Map<Object, List<ScheduledFault>> inEffect = new HashMap<>();

    /** At how many of its places each fault is in effect. */
    private final IdentityHashMap<ScheduledFault, Integer> placesHeld = new IdentityHashMap<>();

    private final Set<ScheduledFault> menders = Collections.newSetFromMap(new IdentityHashMap<>());

    FaultSchedule(List<ScheduledFault> faults, Testbed testbed, FaultListener listener) {
        this.faults = faults;
        this.listener = listener;
        effects = new FaultEffects(testbed, place -> inEffect.getOrDefault(place, List.of()));
        for (ScheduledFault fault : faults) {
            effects.check(fault);
            for (Object place : FaultEffects.places(fault)) {
                byPlace.computeIfAbsent(place, unused -> new ArrayList<>()).add(fault);
            }
        }
    }

    /** Puts the faults on an agenda of the host loop's thread. Times count from now. */
    void start(ScenarioClock clock) {
        faults.forEach(fault -> playAt(fault, 0, fault.timing().atPs(), clock));
    }

    /** Whether a fault has begun that the subnet manager had to deal with. */
    boolean hasCausedSweeps() {
        return placesHeld.keySet().stream().anyMatch(ScheduledFault::causesSweeps);
    }

    /** Tells of the faults that played no part in a run of this length. */
    void noteIdle(long runPs, Notes notes) {
        for (ScheduledFault fault : faults) {
            String name = "fault " + fault.name();
            if (fault.timing().atPs() > runPs) {
                notes.add(
                        fault.origin(),
                        name + " never happened: it begins at "
                                + Quantities.formatPicos((double) fault.timing().atPs())
                                + ", and the run ended at " + Quantities.formatPicos((double) runPs)
                                + "; set an earlier 'at', or make the workload longer");
            } else if (fault.is(Action.UP) && !menders.contains(fault)) {
                notes.add(
                        fault.origin(),
                        name + " mends nothing: 'up' lifts only earlier faults of the same link, switch or slot");
            }
        }
    }

    private void playAt(ScheduledFault fault, long nowPs, long atPs, ScenarioClock clock) {
        clock.after(atPs - nowPs, () -> {
            FaultEffects.places(fault).forEach(place -> update(place, atPs));
            effects.apply(fault, atPs > 0);
            listener.changed();
            long nextPs = fault.timing().nextChangePs(atPs);
            if (nextPs != ScheduledFault.NEVER) {
                playAt(fault, atPs, nextPs, clock);
            }
        });
    }

    private void update(Object place, long timePs) {
        List<ScheduledFault> holding = byPlace.getOrDefault(place, List.of()).stream()
                .filter(fault -> fault.timing().holdsAt(timePs))
                .sorted(Comparator.comparingLong(fault -> fault.timing().begunPs(timePs)))
                .toList();
        List<ScheduledFault> held = new ArrayList<>();
        for (ScheduledFault fault : holding) {
            if (!fault.is(Action.UP)) {
                held.add(fault);
            } else if (!held.isEmpty()) {
                menders.add(fault);
                held.clear();
            }
        }
        for (ScheduledFault fault : held) {
            if (placesHeld.merge(fault, 1, Integer::sum) == 1) {
                listener.began(fault);
            }
        }
        for (ScheduledFault fault : Objects.requireNonNullElse(inEffect.put(place, held), List.<ScheduledFault>of())) {
            if (placesHeld.merge(fault, -1, Integer::sum) == 0) {
                listener.ended(fault);
            }
        }
    }
}
