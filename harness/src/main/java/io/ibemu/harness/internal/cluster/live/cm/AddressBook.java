package io.ibemu.harness.internal.cluster.live.cm;

import io.ibemu.core.kapi.subnet.PortAddresses;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.verbs.Devices;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the addresses of a cluster's programs mean, and who holds which port number.
 *
 * <p>10.0.0.0 plus a LID is that port. The programs of all hosts share this machine's own addresses, such as 127.0.0.1. One of
 * those means a program's own host when it binds, and the host that listens when it connects.
 */
public final class AddressBook {
    /** Linux's {@code ip_local_port_range}. */
    private static final int FIRST_LOCAL_PORT = 32_768;

    private static final int LOCAL_PORTS = 28_232;

    private record Service(int portSpace, int port) {}

    final Devices devices;

    /** The ids that have sent a request, by the address that the connection manager knows them by. */
    final Map<InetSocketAddress, CmId> callers = new HashMap<>();

    private final Map<Service, List<CmId>> holders = new HashMap<>();
    private final Map<InetAddress, Port> ports = new HashMap<>();
    private final Map<InetAddress, Boolean> isOfMachine = new HashMap<>();
    private int cursor;

    public AddressBook(Devices devices, Subnet subnet) {
        this.devices = devices;
        for (Host host : devices.topology().hosts()) {
            for (Node adapter : host.adapters()) {
                adapter.cabledPorts().stream()
                        .filter(port -> subnet.lid(port) != 0)
                        .forEach(port -> ports.put(PortAddresses.of(subnet.lid(port)), port));
            }
        }
    }

    /** The port of a host that an address names, if it does. */
    Optional<Port> own(Host host, InetAddress ip) {
        return isShared(ip)
                ? Optional.of(host.defaultPort())
                : Optional.ofNullable(ports.get(ip))
                        .filter(port -> host.adapters().contains(port.node()));
    }

    /** The port that a caller reaches at an address. At a shared one, that is where its port number is in use, or else its own. */
    Optional<Port> target(CmId caller, SockAddr to) {
        if (!isShared(to.ip())) {
            return Optional.ofNullable(ports.get(to.ip()));
        }
        return Optional.of(holdersOf(new Service(caller.portSpace, to.port()))
                .filter(holder -> holder.hasFamily(to.isIpv6()))
                .min(Comparator.comparing((CmId holder) -> !holder.isListening())
                        .thenComparing(holder -> !holder.host.equals(caller.host)))
                .map(holder -> holder.listeningPorts().get(0))
                .orElse(caller.host.defaultPort()));
    }

    Stream<CmId> listeners(int portSpace, SockAddr at) {
        return holdersOf(new Service(portSpace, at.port())).filter(id -> id.isListening() && id.hasFamily(at.isIpv6()));
    }

    /**
     * Gives an id a port number of its host.
     *
     * @param asked 0 for one that no host has given out
     */
    int take(CmId id, int asked) {
        int port = asked == 0 ? unusedPort(id.portSpace) : asked;
        Service service = new Service(id.portSpace, port);
        Refusal.unless(
                rivals(id, service).allMatch(rival -> id.sharesPort && rival.sharesPort && !rival.isListening()),
                Refusal.Errno.EADDRINUSE);
        holders.computeIfAbsent(service, unused -> new ArrayList<>(1)).add(id);
        return port;
    }

    /** Whether it has its number to itself, as a listener must. */
    boolean holdsAlone(CmId id, int port) {
        return rivals(id, new Service(id.portSpace, port)).findAny().isEmpty();
    }

    void giveBack(CmId id, int port) {
        holders.computeIfPresent(
                new Service(id.portSpace, port), (service, ids) -> ids.remove(id) && ids.isEmpty() ? null : ids);
    }

    boolean isShared(InetAddress ip) {
        return ip.isAnyLocalAddress()
                || ip.isLoopbackAddress()
                || isOfMachine.computeIfAbsent(ip, AddressBook::hasInterface);
    }

    private Stream<CmId> holdersOf(Service service) {
        return holders.getOrDefault(service, List.of()).stream();
    }

    private Stream<CmId> rivals(CmId id, Service service) {
        return holdersOf(service)
                .filter(other -> Stream.of(false, true).anyMatch(ipv6 -> id.hasFamily(ipv6) && other.hasFamily(ipv6)))
                .filter(other -> other != id && !Collections.disjoint(other.listeningPorts(), id.listeningPorts()));
    }

    private int unusedPort(int portSpace) {
        for (int tried = 0; tried < LOCAL_PORTS; tried++) {
            cursor = (cursor + 1) % LOCAL_PORTS;
            if (!holders.containsKey(new Service(portSpace, FIRST_LOCAL_PORT + cursor))) {
                return FIRST_LOCAL_PORT + cursor;
            }
        }
        throw new Refusal(Refusal.Errno.EADDRNOTAVAIL);
    }

    private static boolean hasInterface(InetAddress ip) {
        try {
            return NetworkInterface.getByInetAddress(ip) != null;
        } catch (SocketException e) {
            return false;
        }
    }
}
