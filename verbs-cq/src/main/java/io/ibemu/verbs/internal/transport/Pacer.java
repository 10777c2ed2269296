package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.packet.Packet;
import org.jspecify.annotations.Nullable;

/** The inter-packet delay of a QP: after each packet it rests for as long as its static rate or congestion control asks. */
final class Pacer {

    private static final double BITS_PER_GBIT = 1e9;

    private final Timer rest;
    private final @Nullable Throttles throttles;
    private long staticByteRate = ByteRate.UNLIMITED;

    /** The QP's own, unless it shares those of its SLs. */
    private @Nullable Throttle throttle;

    Pacer(EventLoop loop, @Nullable Throttles throttles, Runnable resume) {
        this.throttles = throttles;
        rest = new Timer(loop, resume);
    }

    /** @param gbps 0 for none */
    void setStaticRate(double gbps) {
        staticByteRate = gbps == 0 ? ByteRate.UNLIMITED : ByteRate.ofBitsPerSecond(gbps * BITS_PER_GBIT);
    }

    boolean isResting() {
        return rest.isSet();
    }

    void restAfter(Packet packet, boolean isConnected) {
        long restPs = ByteRate.picos(staticByteRate, packet.wireBytes());
        if (throttles != null) {
            restPs = Math.max(restPs, throttles.restPs(throttleOf(throttles, packet.sl, isConnected), packet));
        }
        if (restPs > 0) {
            rest.setAfter(restPs);
        }
    }

    /** A BECN has come for the packets that the QP sends on an SL. */
    void slowDown(int sl, boolean isConnected) {
        if (throttles != null) {
            throttles.takeBecn(throttleOf(throttles, sl, isConnected));
        }
    }

    /** A datagram QP has no one SL, and so always shares. */
    private Throttle throttleOf(Throttles port, int sl, boolean isConnected) {
        if (port.areBySl() || !isConnected) {
            return port.ofSl(sl);
        }
        if (throttle == null || throttle.sl != sl) {
            throttle = port.newThrottle(sl);
        }
        return throttle;
    }
}
