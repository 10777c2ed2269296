package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.subnet.SaClient;
import io.ibemu.core.subnet.Join;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** An interface's membership of its partition's broadcast group, which gives it its Q_Key and its MTU. */
final class BroadcastGroup {
    private static final int HELD_WHILE_JOINING = 64;
    private static final long MAX_BACK_OFF_PS = 16 * Time.SECOND;

    private final NetDevice net;
    private final SaClient sa;
    private final ArrayDeque<NetBuffer> held = new ArrayDeque<>(0);
    private final Timer retry;
    private Join.@Nullable Member member;
    private @Nullable String refusal;
    private boolean wanted;
    private boolean asking;
    private long backOffPs;

    BroadcastGroup(NetDevice net) {
        this.net = net;
        sa = net.device.host().sa();
        retry = new Timer(net.loop, this::ask);
    }

    Join.@Nullable Member member() {
        return member;
    }

    /** Why the last attempt failed, if it did. */
    @Nullable
    String refusal() {
        return refusal;
    }

    int held() {
        return held.size();
    }

    void join() {
        wanted = true;
        refusal = null;
        backOffPs = Time.SECOND;
        ask();
    }

    /** Keeps a broadcast until the join has succeeded. */
    void hold(NetBuffer packet) {
        if (held.size() < HELD_WHILE_JOINING) {
            held.addLast(packet);
        } else {
            net.drop(packet);
        }
    }

    void leave() {
        wanted = false;
        retry.release();
        net.dropAll(held);
        if (member != null) {
            sa.leave(net.device.port(), member.mlid());
            member = null;
        }
    }

    private void ask() {
        if (!asking) {
            asking = true;
            sa.joinBroadcast(net.device.port(), net.pkey, this::answered);
        }
    }

    private void answered(Join answer) {
        asking = false;
        if (answer instanceof Join.Member joined) {
            member = joined;
            refusal = null;
            if (!wanted) {
                leave();
                return;
            }
            net.joined(joined);
            while (!held.isEmpty()) {
                net.enqueue(held.removeFirst());
            }
        } else if (wanted && answer instanceof Join.Refused refused) {
            if (refusal == null) {
                net.log("multicast join failed for ff12:401b:%04x:0000:0000:0000:ffff:ffff: %s"
                        .formatted(net.pkey | 0x8000, refused.reason()));
            }
            refusal = refused.reason();
            retry.setAfter(backOffPs);
            backOffPs = Math.min(2 * backOffPs, MAX_BACK_OFF_PS);
            net.upper.linkChanged();
        }
    }
}
