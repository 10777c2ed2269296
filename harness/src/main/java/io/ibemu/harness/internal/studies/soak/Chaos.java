package io.ibemu.harness.internal.studies.soak;

import io.ibemu.core.kapi.event.FaultKind;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.wire.LinkFaults;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Port;
import io.ibemu.hfi1.kapi.Hfi1Module;
import io.ibemu.ipoib.kapi.IpoibModule;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.IbHost;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Injects faults for as long as traffic flows, up to a budget, and mends each within 2 ms. None is fatal, so every
 * workload must still finish. It runs on the host loop.
 */
final class Chaos {
    private static final long TICK_PS = 50 * Time.MICROSECOND;

    private final Testbed testbed;
    private final Kernel kernel;
    private final Dice dice;
    private final boolean omniPath;
    private final boolean reroutes;
    private final BooleanSupplier working;
    private final Runnable overrunCq;
    private final List<Port> links;
    private final Map<FaultKind, Integer> injected = new EnumMap<>(FaultKind.class);
    private final Set<FaultKind> raging = EnumSet.noneOf(FaultKind.class);
    private final Timer tick;
    private int budget;
    private long nextAtPackets;
    private volatile boolean calm;

    Chaos(Testbed testbed, RandomScenario drawn, BooleanSupplier working, Runnable overrunCq) {
        this.testbed = testbed;
        this.working = working;
        this.overrunCq = overrunCq;
        kernel = testbed.kernel();
        omniPath = drawn.isOmniPath();
        reroutes = drawn.reroutes();
        dice = new Dice(testbed.seed(), "chaos");
        // A sweep while a host is cut off would rightly fail its path queries, so then only redundant links break.
        links = testbed.wire().topology().links().stream()
                .filter(link -> !reroutes
                        || (link.node().isSwitch() && link.peer().node().isSwitch()))
                .toList();
        budget = dice.between(5, 25);
        drawn.scheduledFaults().forEach(kind -> injected.put(kind, 1));
        tick = new Timer(kernel.hostLoop(), this::tick);
    }

    void start() {
        tick.setAfter(TICK_PS);
    }

    /** Whether all faults are mended and no more will come. Any thread may ask. */
    boolean isCalm() {
        return calm;
    }

    Map<FaultKind, Integer> injected() {
        return Map.copyOf(injected);
    }

    /** Faults are spaced by packets, not by time, so that none is wasted while everyone sits out a time-out. */
    private void tick() {
        boolean over = budget == 0 || !working.getAsBoolean();
        if (over && raging.isEmpty()) {
            calm = true;
            return;
        }
        long packets = kernel.query(kernel.deviceLoop(), testbed.wire()::dataPacketsDelivered);
        if (!over && packets >= nextAtPackets) {
            nextAtPackets = packets + dice.between(1, 600);
            inject(dice.oneOf(List.of(FaultKind.values())));
        }
        tick.setAfter(TICK_PS);
    }

    private void inject(FaultKind kind) {
        Runnable mend = raging.contains(kind) ? null : begin(kind);
        if (mend != null) {
            budget--;
            raging.add(kind);
            injected.merge(kind, 1, Integer::sum);
            kernel.hostLoop().after(dice.between(10, 2000) * Time.MICROSECOND, () -> {
                mend.run();
                raging.remove(kind);
            });
        }
    }

    /** Returns what mends the fault, or null if it does not apply here. */
    private @Nullable Runnable begin(FaultKind kind) {
        Port link = dice.oneOf(links);
        IbHost host = dice.oneOf(testbed.hostsInUse());
        return switch (kind) {
            case LINK_DOWN -> onWire(faults -> faults.setLinkDown(link, true), faults -> plugBack(link, faults));
            case LINK_DEGRADED ->
                onWire(
                        faults ->
                                faults.setRate(link, new LinkRate(1, link.rate().speed())),
                        faults -> faults.setRate(link, link.rate()));
            case LINK_CORRUPT ->
                onWire(faults -> faults.setCorruption(link, 0.05), faults -> faults.setCorruption(link, 0));
            case LINK_BIT_ERRORS ->
                onWire(faults -> faults.setBitErrorRate(link, 1e-6), faults -> faults.setBitErrorRate(link, 0));
            case LINK_TRAINING -> reroutes ? onWire(faults -> faults.retrain(link), faults -> {}) : null;
            case CPU_STALL -> {
                host.machine().cpu(dice.between(0, 3)).stall(dice.between(10, 5000) * Time.MICROSECOND);
                yield () -> {};
            }
            case CQ_OVERRUN -> {
                overrunCq.run();
                yield () -> {};
            }
            case ENGINE_HALT -> omniPath && haltEngines(host) ? () -> {} : null;
            case INTERFACE_STOP -> stopInterface();
            // These follow from others, or stand in the scenario.
            case LINK_UP, SWEEP, TABLE_WRITE, ADAPTER_DEATH, HOST_DEATH, SLOT_DEGRADED -> null;
        };
    }

    /** A link that returns waits for a sweep. Where none comes in time, its ports are brought up by hand. */
    private void plugBack(Port link, LinkFaults faults) {
        faults.setLinkDown(link, false);
        if (!reroutes) {
            for (PortState state : List.of(PortState.ARMED, PortState.ACTIVE)) {
                testbed.wire().agents().setters().setState(link, state);
                testbed.wire().agents().setters().setState(link.peer(), state);
            }
        }
    }

    /** Few engines are at work at any time, so several halt. */
    private boolean haltEngines(IbHost host) {
        boolean halted = false;
        for (int engine = dice.between(0, 1); engine < Hfi1Module.ENGINES; engine += 2) {
            halted |= Hfi1Module.haltEngine(
                    testbed.device(host.topologyHost().defaultPort()),
                    engine,
                    dice.between(10, 2000) * Time.MICROSECOND);
        }
        return halted;
    }

    private @Nullable Runnable stopInterface() {
        List<NetInterface> up =
                interfaces(testbed).filter(net -> net.hasCarrier()).toList();
        if (up.isEmpty()) {
            return null;
        }
        dice.oneOf(up).bounce(dice.between(10, 2000) * Time.MICROSECOND);
        return () -> {};
    }

    static Stream<NetInterface> interfaces(Testbed testbed) {
        return testbed.hostsInUse().stream().flatMap(host -> IpoibModule.interfacesOf(host).stream());
    }

    private Runnable onWire(Consumer<LinkFaults> harm, Consumer<LinkFaults> mend) {
        kernel.command(kernel.deviceLoop(), () -> harm.accept(testbed.wire().faults()));
        return () -> kernel.command(
                kernel.deviceLoop(), () -> mend.accept(testbed.wire().faults()));
    }
}
