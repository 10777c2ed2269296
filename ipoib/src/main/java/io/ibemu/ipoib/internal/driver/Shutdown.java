package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.subnet.Join;
import java.util.List;
import java.util.function.Consumer;

/** Stops an interface: fails its QPs, and waits for all their flushed work, but not for ever. */
final class Shutdown {
    private static final long DRAIN_INTERVAL_PS = Time.MILLISECOND;
    private static final long DRAIN_LIMIT_PS = 5 * Time.SECOND;

    private final NetDevice net;
    private final List<Channel> channels;
    private final Runnable onDown;
    private final Timer drainTimer;
    private long sincePs;

    Shutdown(NetDevice net, Runnable onDown) {
        this.net = net;
        this.onDown = onDown;
        channels = net.channels.open;
        drainTimer = new Timer(net.loop, this::drain);
    }

    void begin() {
        sincePs = net.loop.nowPs();
        Join.Member member = net.group.member();
        if (member != null) {
            net.channels.first.qp.detachMulticast(member.mlid());
        }
        net.group.leave();
        for (Channel channel : channels) {
            channel.queue.purge();
            channel.completions.purge();
        }
        if (net.connections != null) {
            net.connections.endAll();
        }
        net.neighbours.flush();
        channels.forEach(channel -> channel.qp.toError());
        if (net.settings.revision() == Revision.CURRENT) {
            forEachPoller(Poller::disable);
        }
        drain();
    }

    private void drain() {
        if (net.settings.revision() == Revision.CURRENT) {
            forEachPoller(Poller::drain);
        }
        long sends = net.channels.sum(channel -> channel.queue.outstanding());
        long receives = net.channels.sum(channel -> channel.receives.outstanding());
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
        channels.forEach(channel -> channel.qp.reset());
        forEachPoller(Poller::disable);
        forEachPoller(Poller::drainRegardless);
        for (Channel channel : channels) {
            channel.queue.abandon(channel.sends);
            channel.receives.abandon();
        }
        if (net.connections != null) {
            net.connections.abandon();
        }
        onDown.run();
    }

    private void forEachPoller(Consumer<Poller> action) {
        channels.forEach(channel -> channel.pollers.forEach(action));
    }
}
