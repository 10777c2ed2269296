package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.wire.Recovery;
import io.ibemu.core.topology.Port;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the subnet manager sweeps. It notices a change by its trap or by a timed sweep, and starts a {@link Sweep}
 * after its delay. One runs at a time.
 */
final class Sweeper {
    private static final long NEVER = Long.MAX_VALUE;

    private final Fabric fabric;
    private final Countdowns clock;
    private final Countdowns.Countdown start;
    private Recovery recovery = Recovery.AT_ONCE;
    private boolean sweepsOnTrap = true;
    private long intervalPs;
    private @Nullable Sweep running;

    /** When a manager that has a link notices the first change that no sweep has seen. */
    private long changeNoticedPs = NEVER;

    /** Since when the manager has had no link. */
    private long cutOffPs = NEVER;

    Sweeper(Fabric fabric, Countdowns clock) {
        this.fabric = fabric;
        this.clock = clock;
        start = clock.of(this::start);
    }

    void setRecovery(Recovery given) {
        recovery = given;
    }

    void sweepOnlyEvery(long everyPs) {
        sweepsOnTrap = false;
        intervalPs = everyPs;
    }

    /** A link has changed. Timed sweeps count from the start of the run, when the first one ended. */
    void trap() {
        followManager();
        if (changeNoticedPs == NEVER && (sweepsOnTrap || intervalPs > 0)) {
            changeNoticedPs = clock.nowPs() + (sweepsOnTrap ? 0 : intervalPs - clock.nowPs() % intervalPs);
        }
        plan();
    }

    /** A manager that loses its last link leaves its sweep undone. If it is back before a standby takes over, it starts anew. */
    private void followManager() {
        boolean hasLink = managerHasLink();
        if (!hasLink && cutOffPs == NEVER) {
            cutOffPs = clock.nowPs();
            if (running != null) {
                running.abandon();
                running = null;
            }
        } else if (hasLink && cutOffPs != NEVER) {
            changeNoticedPs = clock.nowPs() < cutOffPs + recovery.takeoverPs() ? NEVER : changeNoticedPs;
            cutOffPs = NEVER;
        }
    }

    private boolean managerHasLink() {
        Port port = fabric.registers.built(fabric.subnet().smPort());
        return port.node().isSwitch()
                ? port.node().cabledPorts().stream().anyMatch(fabric.registers::hasLink)
                : fabric.registers.hasLink(port);
    }

    private long noticedPs() {
        return cutOffPs == NEVER ? changeNoticedPs : Math.max(changeNoticedPs, cutOffPs + recovery.takeoverPs());
    }

    private void plan() {
        if (running == null && changeNoticedPs != NEVER) {
            start.setAfter(Math.max(0, noticedPs() + fabric.settings.sweepDelayPs() - clock.nowPs()));
        }
    }

    private void start() {
        changeNoticedPs = NEVER;
        Sweep sweep = new Sweep(fabric, clock, recovery.smpPs(), this::routed, this::ended);
        running = sweep;
        sweep.proceed();
    }

    /** The manager may now be a standby. */
    private void routed() {
        cutOffPs = managerHasLink() ? NEVER : Math.min(cutOffPs, clock.nowPs());
    }

    private void ended() {
        running = null;
        plan();
    }
}
