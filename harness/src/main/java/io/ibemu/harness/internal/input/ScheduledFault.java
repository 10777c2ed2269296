package io.ibemu.harness.internal.input;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.names.HostSelector;
import io.ibemu.core.kapi.names.PortSelector;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code [[fault]]} table: what happens to a place, when, for how long and how often.
 *
 * @param name its own, or else its position
 */
public record ScheduledFault(String name, Origin origin, Timing timing, FaultPlace place, Effect effect) {
    public static final long NEVER = Long.MAX_VALUE;

    public static final Comparator<LinkRate> SLOWEST_FIRST = Comparator.comparingDouble(LinkRate::dataBitsPerSecond);

    /** What a fault does. {@code UP} lifts the earlier faults of its place. */
    public enum Action {
        DOWN,
        UP,
        DEGRADE,
        CORRUPT;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * When a fault holds.
     *
     * @param lastsPs {@link #NEVER} if it is not undone
     * @param everyPs from one beginning to the next; {@link #NEVER} if there is only one
     */
    public record Timing(long atPs, long lastsPs, long everyPs) {
        /** Repeats that come faster would be most of a run's events. */
        private static final long LEAST_EVERY_PS = Time.MICROSECOND;

        static Timing read(Section section) {
            Timing timing =
                    new Timing(section.picos("at", 0), section.picos("for", NEVER), section.picos("every", NEVER));
            if (timing.everyPs != NEVER && timing.lastsPs == NEVER) {
                throw new InputException(
                        section.origin("every"), "a fault that never ends cannot repeat; add 'for', or remove 'every'");
            }
            if (timing.everyPs != NEVER && (timing.everyPs <= timing.lastsPs || timing.everyPs < LEAST_EVERY_PS)) {
                throw section.require("every")
                        .mustBe("at least 1us and longer than 'for', as it counts from one beginning to the next");
            }
            return timing;
        }

        public boolean holdsAt(long timePs) {
            return atPs <= timePs && timePs - begunPs(timePs) < lastsPs;
        }

        /** The latest beginning by a time that is not before the first. */
        public long begunPs(long timePs) {
            return timePs - (timePs - atPs) % everyPs;
        }

        /** The first beginning or end after a time that is not before the first; {@link #NEVER} if there is none. */
        public long nextChangePs(long timePs) {
            long afterPs = holdsAt(timePs) ? lastsPs : everyPs;
            return afterPs == NEVER ? NEVER : begunPs(timePs) + afterPs;
        }
    }

    /**
     * An action and its measure.
     *
     * @param rate what a degraded link runs at
     * @param retrains whether that link goes down to change its rate
     * @param slotRate what a degraded slot runs at
     * @param share the part of the packets that are corrupted
     * @param bitErrorRate the part of the bits that are
     */
    public record Effect(
            Action action,
            @Nullable LinkRate rate,
            boolean retrains,
            @Nullable SlotRate slotRate,
            double share,
            double bitErrorRate) {}

    static ScheduledFault read(Section section, int position, PortSelector ports, HostSelector hosts) {
        String name = section.string("name", Integer.toString(position));
        Timing timing = Timing.read(section);
        Action action = section.choice("action", section.has("slot") ? Action.DEGRADE : Action.DOWN);
        FaultPlace place = FaultPlace.read(section, ports, hosts).orElseThrow(() -> {
            Stream.of("rate", "retrain", "share", "ber").forEach(section::has);
            section.rejectUnknown();
            return new InputException(
                    section.origin(),
                    "a fault needs one place; give one of link = \"leaf0[9]\", switch = \"spine0\", host = \"node3\","
                            + " adapter = \"node3:mlx5_0\" or slot = \"node3:mlx5_0\"");
        });
        requireFit(section, place, action, timing);
        Effect effect = switch (action) {
            case DOWN, UP -> new Effect(action, null, false, null, 0, 0);
            case DEGRADE -> degradation(section, place);
            case CORRUPT -> corruption(section);
        };
        section.rejectUnknown();
        return new ScheduledFault(name, section.origin(), timing, place, effect);
    }

    public boolean is(Action action) {
        return effect.action() == action;
    }

    /** Whether it changes links in a way that the subnet manager hears of. */
    public boolean causesSweeps() {
        return !is(Action.CORRUPT) && !place.ports().isEmpty();
    }

    private static void requireFit(Section section, FaultPlace place, Action action, Timing timing) {
        if (place.dies() && action != Action.DOWN) {
            throw new InputException(
                    section.origin("action"),
                    "a host or an adapter can only die, which is action = \"down\"; name its cables with 'link', or its PCIe slot with 'slot'");
        }
        if (place.dies() && timing.lastsPs() != NEVER) {
            throw new InputException(
                    section.origin("for"),
                    "a dead " + place.kind().key()
                            + " does not come back within a run; remove 'for', or pull its cables with 'link'");
        }
        if (place.kind() == FaultPlace.Kind.SLOT && (action == Action.DOWN || action == Action.CORRUPT)) {
            throw new InputException(
                    section.origin("action"),
                    "a slot's action is \"degrade\" or \"up\"; to have its card die, name that with 'adapter'");
        }
    }

    private static Effect degradation(Section section, FaultPlace place) {
        Setting rate = section.require("rate");
        return place.kind() == FaultPlace.Kind.SLOT
                ? new Effect(Action.DEGRADE, null, false, SlotRate.read(rate), 0, 0)
                : new Effect(
                        Action.DEGRADE, lowerRate(rate, place.ports()), section.bool("retrain", false), null, 0, 0);
    }

    private static Effect corruption(Section section) {
        if (section.has("share") == section.has("ber")) {
            section.rejectUnknown();
            throw new InputException(
                    section.origin(),
                    "'corrupt' needs one measure; give either share = 0.001, of the packets, or ber = 1e-9, of the bits");
        }
        return new Effect(
                Action.CORRUPT, null, false, null, section.decimal("share", 0, 0, 1), section.decimal("ber", 0, 0, 1));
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
