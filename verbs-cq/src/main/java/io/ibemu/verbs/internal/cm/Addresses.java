package io.ibemu.verbs.internal.cm;

import io.ibemu.core.kapi.subnet.PortAddresses;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.verbs.VerbsException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/** The connection manager's addresses: a port's, as {@link PortAddresses} gives it, and a service. */
final class Addresses {
    static final int MAX_PORT = 0xffff;

    private Addresses() {}

    static InetSocketAddress of(int lid, int service) {
        return new InetSocketAddress(PortAddresses.of(lid), service & MAX_PORT);
    }

    static int lidOf(InetSocketAddress address) {
        int lid = address.getAddress() instanceof Inet4Address ip
                ? ByteBuffer.wrap(ip.getAddress()).getInt() - PortAddresses.NETWORK
                : 0;
        if (lid < 1 || lid >= Subnet.FIRST_MULTICAST_LID) {
            throw new VerbsException(
                    VerbsException.Errno.EHOSTUNREACH,
                    address + " is not on the fabric, where an address is 10.0.0.0 plus a port's LID");
        }
        return lid;
    }
}
