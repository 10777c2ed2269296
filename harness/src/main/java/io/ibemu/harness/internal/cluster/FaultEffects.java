package io.ibemu.harness.internal.cluster;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.wire.LinkFaults;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.input.FaultPlace;
import io.ibemu.harness.internal.input.PortTables;
import io.ibemu.harness.internal.input.ScheduledFault;
import io.ibemu.harness.internal.input.ScheduledFault.Action;
import io.ibemu.harness.internal.input.SlotRate;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Puts the hardware at a fault's places into the state that all faults in effect there give it. It runs on the host loop. */
final class FaultEffects {
    /** Profiles round their rates, as 126.03 Gb/s to 126. */
    private static final double ROUNDING = 1.01;

    private final Testbed testbed;
    private final Function<Object, List<ScheduledFault>> inEffect;

    /** The rates that faults have given cables. */
    private final Map<Port, LinkRate> rates = new HashMap<>();

    /** @param inEffect gives the faults at one of the {@link #places} */
    FaultEffects(Testbed testbed, Function<Object, List<ScheduledFault>> inEffect) {
        this.testbed = testbed;
        this.inEffect = inEffect;
    }

    /** What a fault shares with the others of its place. */
    static List<?> places(ScheduledFault fault) {
        FaultPlace place = fault.place();
        return switch (place.kind()) {
            case LINK -> place.ports().stream().map(PortTables::cable).toList();
            case SLOT -> place.nodes().stream().map(Node::card).toList();
            case SWITCH, HOST, ADAPTER -> place.nodes();
        };
    }

    /** Refuses a slot's rate that is above its own. */
    void check(ScheduledFault fault) {
        SlotRate rate = fault.effect().slotRate();
        if (rate == null) {
            return;
        }
        for (Node adapter : fault.place().nodes()) {
            DeviceProfile profile = testbed.profile(adapter);
            if (ByteRate.ofBitsPerSecond(rate.bitsPerSecond() / ROUNDING) < profile.byteRate("pcie.rate")) {
                throw new InputException(
                        fault.origin(),
                        "the slot of " + adapter + " carries " + profile.text("pcie.rate") + " and cannot degrade to "
                                + rate + ", which is faster; give a lower rate, or raise profile.pcie.rate");
            }
        }
    }

    /** @param isRunning whether the run is past its first instant, before which links have all the time to train */
    void apply(ScheduledFault changed, boolean isRunning) {
        FaultPlace place = changed.place();
        switch (place.kind()) {
            case HOST -> place.nodes().forEach(testbed::killHost);
            case ADAPTER -> place.nodes().forEach(testbed::killCard);
            case SLOT -> place.nodes().forEach(adapter -> testbed.limitSlot(adapter, slotBitsPerSecond(adapter)));
            case LINK, SWITCH -> {
                Kernel kernel = testbed.kernel();
                kernel.command(kernel.deviceLoop(), () -> applyToCables(changed, isRunning));
            }
        }
    }

    private void applyToCables(ScheduledFault changed, boolean isRunning) {
        LinkFaults links = testbed.wire().faults();
        FaultPlace place = changed.place();
        for (Node node : place.nodes()) {
            links.setNodeDown(node, isDown(node) || testbed.isDead(node));
        }
        for (Port port : place.ports()) {
            if (place.kind() == FaultPlace.Kind.LINK) {
                links.setLinkDown(port, isDown(PortTables.cable(port)));
            }
            LinkRate rate = port.rate();
            double share = 0;
            double bitErrorRate = 0;
            for (Object part :
                    List.of(PortTables.cable(port), port.node(), port.peer().node())) {
                for (ScheduledFault fault : inEffect.apply(part)) {
                    LinkRate lower = fault.effect().rate();
                    rate = lower != null && ScheduledFault.SLOWEST_FIRST.compare(lower, rate) < 0 ? lower : rate;
                    share += (1 - share) * fault.effect().share();
                    bitErrorRate += (1 - bitErrorRate) * fault.effect().bitErrorRate();
                }
            }
            LinkRate before = Objects.requireNonNullElse(rates.put(PortTables.cable(port), rate), port.rate());
            if (isRunning && changed.effect().retrains() && !rate.equals(before)) {
                links.retrain(port);
            }
            links.setRate(port, rate);
            links.setCorruption(port, share);
            links.setBitErrorRate(port, bitErrorRate);
        }
    }

    private boolean isDown(Object place) {
        return inEffect.apply(place).stream().anyMatch(fault -> fault.is(Action.DOWN));
    }

    private double slotBitsPerSecond(Node adapter) {
        double least = Double.POSITIVE_INFINITY;
        for (ScheduledFault fault : inEffect.apply(adapter.card())) {
            least = Math.min(
                    least, Objects.requireNonNull(fault.effect().slotRate()).bitsPerSecond());
        }
        return least;
    }
}
