package io.ibemu.ipoib.internal.ip;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.verbs.kapi.profile.DeviceProfile;

/**
 * The CPU time of sockets.
 *
 * @param copyRate the {@link ByteRate} of a copy between a program and the kernel
 */
public record SocketCosts(
        long systemCallPs,
        long copyRate,
        long sendPs,
        long receivePs,
        long sendAckPs,
        long receiveAckPs,
        long receiveDatagramPs) {
    static SocketCosts of(DeviceProfile profile) {
        return new SocketCosts(
                profile.picos("tcp.system_call"),
                profile.byteRate("tcp.copy"),
                profile.picos("tcp.send"),
                profile.picos("tcp.receive"),
                profile.picos("tcp.send_ack"),
                profile.picos("tcp.receive_ack"),
                profile.picos("tcp.receive_datagram"));
    }

    public long copyPs(long bytes) {
        return ByteRate.picos(copyRate, bytes);
    }
}
