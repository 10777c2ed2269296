package io.ibemu.core.subnet;

import java.util.OptionalInt;

/**
 * What rdma_cm says of a connection when it asks for a path. A QoS policy may go by it.
 *
 * @param id the service ID: the port space, followed by the 16 bits of the server's port
 * @param qosClass the type of service; empty over IPv6, where Linux sends none
 */
public record Service(long id, OptionalInt qosClass) {
    /** {@code RDMA_PS_TCP}, of connected QPs. */
    public static final int TCP_SPACE = 0x0106;

    /** {@code RDMA_PS_UDP}, of datagrams. */
    public static final int UDP_SPACE = 0x0111;

    public static Service of(int portSpace, int port, OptionalInt typeOfService) {
        return new Service((long) portSpace << Short.SIZE | port, typeOfService);
    }

    /** A connection over IPv4 whose program sets no type of service, which is then 0. */
    public static Service ofTcp(int port) {
        return of(TCP_SPACE, port, OptionalInt.of(0));
    }
}
