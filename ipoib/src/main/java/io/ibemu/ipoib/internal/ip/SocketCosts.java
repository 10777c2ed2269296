package io.ibemu.ipoib.internal.ip;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.verbs.kapi.profile.DeviceProfile;

/** The CPU time of sockets. */
public final class SocketCosts {
    public final long systemCallPs;

    /** The {@link ByteRate} of a copy between a program and the kernel. */
    private final long copyRate;
    /** That of summing the bytes. */
    private final long checksumRate;

    public final long sendPs;
    public final long receivePs;
    public final long sendAckPs;
    public final long receiveAckPs;
    public final long receiveDatagramPs;

    SocketCosts(DeviceProfile profile) {
        systemCallPs = profile.picos("tcp.system_call");
        copyRate = profile.byteRate("tcp.copy");
        checksumRate = profile.byteRate("tcp.checksum");
        sendPs = profile.picos("tcp.send");
        receivePs = profile.picos("tcp.receive");
        sendAckPs = profile.picos("tcp.send_ack");
        receiveAckPs = profile.picos("tcp.receive_ack");
        receiveDatagramPs = profile.picos("tcp.receive_datagram");
    }

    long copyPs(long bytes, boolean withChecksum) {
        return ByteRate.picos(copyRate, bytes) + (withChecksum ? ByteRate.picos(checksumRate, bytes) : 0);
    }
}
