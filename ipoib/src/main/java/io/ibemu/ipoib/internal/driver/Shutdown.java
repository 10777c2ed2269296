package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.subnet.Join;

/** Stops an interface: fails its QPs, and waits for all their flushed work, but not for ever. */
final class Shutdown {
    private static final long DRAIN_INTERVAL_PS = Time.MILLISECOND;
    private static final long DRAIN_LIMIT_PS = 5 * Time.SECOND;

    private final NetDevice net;
    private final Queues queues;
    private final Runnable onDown;
    private final Timer drainTimer;
    private long sincePs;

    Shutdown(NetDevice net, Runnable onDown) {
        this.net = net;
        this.onDown = onDown;
        queues = net.queues;
        drainTimer = new Timer(net.loop, this::drain);
    }

    void begin() {
        sincePs = net.loop.nowPs();
        Join.Member member = net.group.member();
        if (member != null) {
            queues.qp.detachMulticast(member.mlid());
        }
        net.group.leave();
        net.queue.purge();
        if (net.connections != null) {
            net.connections.endAll();
        }
        net.neighbours.flush();
        queues.qp.toError();
        if (net.settings.revision() == Revision.CURRENT) {
            queues.pollers.forEach(Poller::disable);
        }
        drain();
    }

    private void drain() {
        if (net.settings.revision() == Revision.CURRENT) {
            queues.pollers.forEach(Poller::drain);
        }
        int sends = net.queue.outstanding();
        int receives = queues.receives.outstanding();
        if (sends + receives == 0) {
            end();
        } else if (net.loop.nowPs() - sincePs < DRAIN_LIMIT_PS) {
            drainTimer.setAfter(DRAIN_INTERVAL_PS);
        } else {
            net.log("timing out; " + sends + " sends " + receives + " receives not completed");
            end();
        }
    }

    /** No completion of this life may be left to turn up in the next. */
    private void end() {
        queues.qp.reset();
        queues.pollers.forEach(Poller::disable);
        queues.pollers.forEach(Poller::drainRegardless);
        net.queue.abandon(queues.sends);
        queues.receives.abandon();
        if (net.connections != null) {
            net.connections.abandon();
        }
        onDown.run();
    }
}
