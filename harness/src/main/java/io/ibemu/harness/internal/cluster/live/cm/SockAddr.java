package io.ibemu.harness.internal.cluster.live.cm;

import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A {@code sockaddr_in} or {@code sockaddr_in6}, in the room of the larger. */
record SockAddr(int family, InetAddress ip, int port) {
    static final int BYTES = 28;

    private static final int AF_INET = 2;
    private static final int AF_INET6 = 10;
    private static final int IPV4_BYTES = 4;
    private static final int IPV6_BYTES = 16;

    /** What comes before an IPv4 address in an IPv6 one. */
    private static final byte[] MAPPED = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1};

    static final SockAddr ANY = new SockAddr(AF_INET, ip(new byte[IPV4_BYTES]), 0);

    /** Null for one that is not set. */
    static @Nullable SockAddr read(Struct from) {
        Struct own = Struct.of(ByteBuffer.wrap(from.bytes(BYTES)), BYTES);
        int family = own.u16();
        int port = own.be16();
        return switch (family) {
            case 0 -> null;
            case AF_INET -> new SockAddr(family, ip(own.bytes(IPV4_BYTES)), port);
            case AF_INET6 -> new SockAddr(family, ip(own.skip(Integer.BYTES).bytes(IPV6_BYTES)), port);
            default -> throw new Refusal(Refusal.Errno.EAFNOSUPPORT);
        };
    }

    static void write(@Nullable SockAddr address, Struct into) {
        Struct own = new Struct();
        if (address != null) {
            byte[] ip = address.ip.getAddress();
            own.u16(address.family).be16(address.port);
            if (address.family == AF_INET6) {
                own.u32(0).bytes(Arrays.copyOf(MAPPED, IPV6_BYTES - ip.length));
            }
            own.bytes(ip);
        }
        into.bytes(Arrays.copyOf(own.written().array(), BYTES));
    }

    private static InetAddress ip(byte[] bytes) {
        try {
            return InetAddress.getByAddress(bytes);
        } catch (UnknownHostException e) {
            throw new AssertionError("4 or 16 bytes are an address", e);
        }
    }

    boolean isIpv6() {
        return ip instanceof Inet6Address;
    }

    /** The wildcard of its family, with no port. */
    SockAddr any() {
        return new SockAddr(family, ip(new byte[family == AF_INET ? IPV4_BYTES : IPV6_BYTES]), 0);
    }

    SockAddr with(InetAddress other) {
        return new SockAddr(family, other, port);
    }

    SockAddr withPort(int other) {
        return new SockAddr(family, ip, other);
    }
}
