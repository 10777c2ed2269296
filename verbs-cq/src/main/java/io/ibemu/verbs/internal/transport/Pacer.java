package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.packet.Packet;

/** The inter-packet delay of a QP: after each packet it rests for as long as that packet takes at its static rate. */
final class StaticRate {
    private static final double BITS_PER_GBIT = 1e9;

    private final long byteRate;
    private final Timer rest;

    StaticRate(double gbps, EventLoop loop, Runnable resume) {
        byteRate = ByteRate.ofBitsPerSecond(gbps * BITS_PER_GBIT);
        rest = new Timer(loop, resume);
    }

    boolean isResting() {
        return rest.isSet();
    }

    void restAfter(Packet packet) {
        rest.setAfter(ByteRate.picos(byteRate, packet.wireBytes()));
    }
}
