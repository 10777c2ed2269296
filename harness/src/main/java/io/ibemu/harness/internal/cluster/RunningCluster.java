package io.ibemu.harness.internal.cluster;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.wire.LinkFaults;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.cluster.ledger.ScenarioClock;
import io.ibemu.harness.internal.input.ClusterPlan;
import io.ibemu.harness.internal.input.ScheduledFault;
import io.ibemu.verbs.kapi.Testbed;
import java.util.ArrayList;
import java.util.List;

/** A cluster that is up: routed by its subnet manager, and with hosts that boot as they are first used. */
public final class RunningCluster {
    /** No run is this long, and picoseconds still hold it. */
    private static final long NEVER_SECONDS = 1_000_000;

    private final ClusterPlan plan;
    private final Testbed testbed;
    private final FaultSchedule faults;
    private final Ledger ledger;
    private final List<FaultListener> listeners = new ArrayList<>();

    /**
     * Brings a cluster up, on the kernel's host loop.
     *
     * @param express whether the wire is {@linkplain WireSettings#express that of a live cluster}
     */
    public RunningCluster(
            ClusterPlan plan, SubnetSource manager, Kernel kernel, boolean express, long timeLimitPs, Notes notes) {
        this.plan = plan;
        Subnet subnet = manager.manage(plan, notes);
        WireSettings settings =
                express ? plan.fabric().wire().asExpress() : plan.fabric().wire();
        Wire wire = CoreModule.wire(kernel, subnet, settings, plan.seed());
        wire.faults().setRecovery(plan.fabric().recovery().times());
        if (!plan.opensm().flag("sweep_on_trap")) {
            wire.faults().sweepOnlyEvery(Math.min(plan.opensm().number("sweep_interval"), NEVER_SECONDS) * Time.SECOND);
        }
        testbed = new Testbed(kernel, wire, plan.hosts()::of, plan.seed(), notes);
        faults = new FaultSchedule(plan.faults(), testbed, new Listeners());
        ledger = new Ledger(testbed, new ScenarioClock(kernel.hostLoop(), timeLimitPs));
    }

    public Testbed testbed() {
        return testbed;
    }

    public Ledger ledger() {
        return ledger;
    }

    /** Call it before the faults are scheduled. Listeners hear in the order in which they came. */
    public void listen(FaultListener listener) {
        listeners.add(listener);
    }

    /** Schedules the faults, counting from now. */
    public void scheduleFaults() {
        Kernel kernel = testbed.kernel();
        if (!plan.faults().isEmpty() && kernel.deviceLoop() == kernel.hostLoop()) {
            followRecovery(ledger.clock());
        }
        faults.start(ledger.clock());
    }

    /** Schedules the faults on a clock of their own, which the cluster's one thread moves. */
    public void scheduleFaults(EventLoop clock) {
        faults.start(new ScenarioClock(clock, Long.MAX_VALUE));
    }

    /** What was passed over, clamped or assumed. What nothing read, and what never happened, is known only after the run. */
    public List<String> finalNotes() {
        return finalNotes(ledger.nowPs());
    }

    /** The same after so long on the clock of the faults. */
    public List<String> finalNotes(long runPs) {
        plan.hosts().noteUnreadParameters();
        faults.noteIdle(runPs, testbed.notes());
        if (faults.hasCausedSweeps()) {
            plan.fabric().recovery().assumption().ifPresent(testbed.notes()::add);
        }
        return testbed.notes().list();
    }

    /** Keeps the next step of the fabric's recovery on the agenda, so that no skip passes it. */
    private void followRecovery(ScenarioClock clock) {
        LinkFaults links = testbed.wire().faults();
        ScenarioClock.Alarm step = clock.alarm(() -> {});
        clock.onSkip(links::skipTime);
        links.onRecoveryStep(() -> {
            clock.mark(0);
            links.untilStepPs().ifPresentOrElse(step::setAfter, step::cancel);
            listeners.forEach(FaultListener::changed);
        });
    }

    private final class Listeners implements FaultListener {
        @Override
        public void began(ScheduledFault fault) {
            listeners.forEach(listener -> listener.began(fault));
        }

        @Override
        public void ended(ScheduledFault fault) {
            listeners.forEach(listener -> listener.ended(fault));
        }

        @Override
        public void changed() {
            listeners.forEach(FaultListener::changed);
        }
    }
}
