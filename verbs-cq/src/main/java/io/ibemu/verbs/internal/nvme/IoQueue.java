package io.ibemu.verbs.internal.nvme;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An I/O queue with both its ends. The host's end outlives a connection, and the target makes a new one for each. */
final class IoQueue {
    final HostQueue near;
    private final Supplier<TargetQueue> newFar;
    private final List<Runnable> awaitingTearDown = new ArrayList<>(0);
    private @Nullable TargetQueue far;
    private Portal.@Nullable Link link;

    IoQueue(HostQueue near, Supplier<TargetQueue> newFar) {
        this.near = near;
        this.newFar = newFar;
    }

    void connect(Portal.Route route) {
        far = newFar.get();
        near.qp.reset();
        link = Portal.connectBeforehand(route, near.qp, far.qp);
        far.open();
        near.open(far.memory);
    }

    /** Runs an action once the target has no more to send, or cannot. */
    void whenQuiet(Runnable action) {
        if (far == null || far.isClosing()) {
            action.run();
        } else {
            far.whenQuiet(action);
        }
    }

    /** Ends the connection, if there is one, and drains both ends. */
    void tearDown(Runnable done) {
        TargetQueue target = far;
        if (target == null) {
            done.run();
            return;
        }
        awaitingTearDown.add(done);
        if (awaitingTearDown.size() == 1) {
            target.beginClosing();
            near.beginClosing();
            Objects.requireNonNull(link).close();
            near.drain(() -> drainUnlessDead(target));
        }
    }

    /** A dead target's cores take no more completions, and the host does not wait for them. */
    private void drainUnlessDead(TargetQueue target) {
        if (target.device.machine().isHalted()) {
            drained(target);
        } else {
            target.drain(() -> drained(target));
        }
    }

    private void drained(TargetQueue target) {
        target.free();
        far = null;
        near.takeCommandsBack();
        List<Runnable> waiting = List.copyOf(awaitingTearDown);
        awaitingTearDown.clear();
        waiting.forEach(Runnable::run);
    }
}
