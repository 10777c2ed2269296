package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.core.subnet.CongestionControl;
import io.ibemu.core.subnet.PortQos;
import org.jspecify.annotations.Nullable;

/** A port's side of congestion control: it answers each FECN with a BECN, and slows its own QPs down at theirs. */
public final class Throttles {

    private final EndPort end;
    private final EventLoop loop;
    private final CongestionControl.Throttling settings;
    private final @Nullable Throttle[] bySl = new Throttle[PortQos.SLS];

    /** Adapters are not started together, so their timers are out of step. */
    private final long phasePs;

    private long becnsSent;
    private long becnsTaken;

    // The time for which some QP was held back, and the end of the latest such time.
    private long heldPs;
    private long heldUntilPs;

    public Throttles(EndPort end, CongestionControl.Throttling settings, long seed) {
        this.end = end;
        this.settings = settings;
        loop = end.loop();
        phasePs = new RandomStream(seed, "ccti timer" + end.port().index()).nextLong() >>> 1;
    }

    boolean areBySl() {
        return settings.bySl();
    }

    Throttle ofSl(int sl) {
        Throttle shared = bySl[sl];
        if (shared == null) {
            shared = newThrottle(sl);
            bySl[sl] = shared;
        }
        return shared;
    }

    Throttle newThrottle(int sl) {
        return new Throttle(sl, settings, phasePs);
    }

    /** How long a QP must wait, from cutting this packet to cutting its next. */
    long restPs(Throttle throttle, Packet packet) {
        long nowPs = loop.nowPs();
        CongestionControl.Gap gap = settings.table().get(throttle.indexAt(nowPs));
        if (gap.multiplier() == 0) {
            throttle.freeAtPs = nowPs;
            return 0;
        }
        long packetPs = ByteRate.picos(ByteRate.ofBitsPerSecond(end.rate().dataBitsPerSecond()), packet.wireBytes());
        throttle.freeAtPs = Math.max(throttle.freeAtPs, nowPs) + packetPs + gap.afterPs(packetPs);
        heldPs += Math.max(0, throttle.freeAtPs - Math.max(heldUntilPs, nowPs));
        heldUntilPs = Math.max(heldUntilPs, throttle.freeAtPs);
        return throttle.freeAtPs - nowPs;
    }

    void takeBecn(Throttle throttle) {
        becnsTaken++;
        throttle.raise(loop.nowPs());
    }

    /** The CNP for the sender of a marked packet. */
    Packet notification(Packet marked, int senderQp, int pkey) {
        becnsSent++;
        Packet cnp = end.packets().take();
        cnp.opcode = Opcode.CNP;
        cnp.mark(Packet.BECN);
        cnp.dlid = marked.slid;
        cnp.sl = marked.sl;
        cnp.pkey = pkey;
        cnp.destinationQp = senderQp;
        cnp.psn = 0;
        return cnp;
    }

    Readings addTo(Readings readings) {
        return readings.with(Metric.BECNS_SENT, becnsSent)
                .with(Metric.BECNS_RECEIVED, becnsTaken)
                .with(Metric.THROTTLED, heldPs - Math.max(0, heldUntilPs - loop.nowPs()));
    }
}
