package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.wire.Recovery;
import io.ibemu.core.topology.Port;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the subnet manager sweeps. It notices a change by its trap or by a timed sweep, and starts a {@link Sweep}
 * after its delay. One runs at a time. Its times count what was skipped, as timed sweeps do.
 */
final class Sweeper {
    private static final long NEVER = Long.MAX_VALUE;

    private final Fabric fabric;
    private final Runnable onStep;
    private final Timer start;
    private Recovery recovery = Recovery.AT_ONCE;
    private boolean sweepsOnTrap = true;
    private long intervalPs;
    private long skippedPs;
    private @Nullable Sweep running;

    /** When a manager that has a link notices the first change that no sweep has seen. */
    private long changeNoticedPs = NEVER;

    /** Since when the manager has had no link. */
    private long cutOffPs = NEVER;

    Sweeper(Fabric fabric, Runnable onStep) {
        this.fabric = fabric;
        this.onStep = onStep;
        start = new Timer(fabric.loop, this::start);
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
            changeNoticedPs = nowPs() + (sweepsOnTrap ? 0 : intervalPs - nowPs() % intervalPs);
        }
        plan();
        onStep.run();
    }

    boolean isBusy() {
        return running != null || noticedPs() <= nowPs();
    }

    OptionalLong untilNoticedPs() {
        return isBusy() || noticedPs() == NEVER ? OptionalLong.empty() : OptionalLong.of(noticedPs() - nowPs());
    }

    void skipTime(long lengthPs) {
        skippedPs += lengthPs;
        plan();
    }

    /** A manager that loses its last link leaves its sweep undone. If it is back before a standby takes over, it starts anew. */
    private void followManager() {
        boolean hasLink = managerHasLink();
        if (!hasLink && cutOffPs == NEVER) {
            cutOffPs = nowPs();
            if (running != null) {
                running.abandon();
                running = null;
            }
        } else if (hasLink && cutOffPs != NEVER) {
            changeNoticedPs = nowPs() < cutOffPs + recovery.takeoverPs() ? NEVER : changeNoticedPs;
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
            start.setAfter(Math.max(0, noticedPs() + fabric.settings.sweepDelayPs() - nowPs()));
        }
    }

    private void start() {
        changeNoticedPs = NEVER;
        Sweep sweep = new Sweep(fabric, recovery.smpPs(), this::routed, this::ended);
        running = sweep;
        sweep.proceed();
    }

    /** The manager may now be a standby. */
    private void routed() {
        cutOffPs = managerHasLink() ? NEVER : Math.min(cutOffPs, nowPs());
    }

    private void ended() {
        running = null;
        plan();
        onStep.run();
    }

    private long nowPs() {
        return fabric.loop.nowPs() + skippedPs;
    }
}
