package io.ibemu.ipoib.kapi;

import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Port;
import io.ibemu.ipoib.internal.ip.Interfaces;
import io.ibemu.ipoib.internal.ip.LoopbackEnd;
import io.ibemu.ipoib.internal.tcp.PolledEnd;
import io.ibemu.ipoib.internal.tcp.TcpPair;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.ipoib.kapi.net.PolledSocket;
import io.ibemu.ipoib.kapi.net.TcpConnection;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbHost;
import java.util.List;

/** The way to a host's interfaces, and to TCP between them. It belongs to the host loop. */
public final class IpoibModule {
    private IpoibModule() {}

    /** The interface of a port, set up by its host's settings, which the first call checks. It is down at first. */
    public static NetInterface interfaceOf(IbDevice device) {
        return Interfaces.of(device.host()).on(device);
    }

    /** The ports of a host's {@code ib0}, {@code ib1} and so on. */
    public static List<Port> portsOf(Host host) {
        return Interfaces.ports(host);
    }

    /** Those that have been asked for so far. */
    public static List<NetInterface> interfacesOf(IbHost host) {
        return List.copyOf(Interfaces.of(host).all());
    }

    /**
     * Starts a handshake.
     *
     * @param port the reader's
     * @param callBytes the most that one read or write moves
     */
    public static TcpConnection connect(
            TcpConnection.End writer, TcpConnection.End reader, int port, int callBytes, TcpConnection.User user) {
        return new TcpPair(writer, reader, port, callBytes, user);
    }

    /**
     * Starts a handshake between two programs that poll their sockets. Within one host, they meet through its loopback.
     *
     * @param port the server's
     */
    public static PolledSocket.Pair connect(
            TcpConnection.End client,
            PolledSocket.User atClient,
            TcpConnection.End server,
            PolledSocket.User atServer,
            int port) {
        return client.net().device().machine() == server.net().device().machine()
                ? LoopbackEnd.connect(client, atClient, server, atServer)
                : PolledEnd.connect(client, atClient, server, atServer, port);
    }
}
