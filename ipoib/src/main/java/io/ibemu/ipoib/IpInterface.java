package io.ibemu.ipoib;

import io.ibemu.core.InputException;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.ipoib.internal.driver.InterfaceChoices;
import io.ibemu.ipoib.internal.driver.InterfaceSettings;
import io.ibemu.ipoib.internal.driver.LinkCounters;
import io.ibemu.ipoib.internal.driver.NetDevice;
import io.ibemu.ipoib.internal.ip.Endpoints;
import io.ibemu.ipoib.internal.ip.IpStack;
import io.ibemu.ipoib.internal.ip.UdpPorts;
import io.ibemu.ipoib.internal.tcp.StreamSocket;
import io.ibemu.ipoib.internal.tcp.TcpPorts;
import io.ibemu.ipoib.kapi.net.DatagramSocket;
import io.ibemu.ipoib.kapi.net.TcpSettings;
import io.ibemu.verbs.Cluster;
import io.ibemu.verbs.Device;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * An IPoIB interface on a device of a {@link Cluster}, with TCP and with one UDP socket for all its ports.
 *
 * <pre>{@code
 * try (Cluster cluster = Cluster.on(topology).start();
 *         IpInterface a = IpInterface.on(cluster.device("node0")).up();
 *         IpInterface b = IpInterface.on(cluster.device("node1")).receiveQueueSize(1024).up()) {
 *     a.send(5000, new InetSocketAddress(b.address(), 7), bytes);
 *     Datagram datagram = b.receive(Duration.ofSeconds(1)).orElseThrow();
 *
 *     TcpListener listener = b.listen(80);
 *     TcpStream client = a.connect(listener.address(), Duration.ofSeconds(1));
 *     TcpStream server = listener.accept(Duration.ofSeconds(1)).orElseThrow();
 * }
 * }</pre>
 *
 * <p>Datagrams are lost as they are in Linux. In particular, only three packets can wait for the path to a new
 * neighbour, so start with one short datagram. Calls that wait let a virtual cluster's time pass. Any thread may
 * make any call. Once the interface or its cluster is closed, calls throw {@link VerbsException} EINVAL, even those that
 * are waiting; only its address and its queue sizes can still be read.
 */
public final class IpInterface implements AutoCloseable {
    /** The most data in one datagram. One that does not fit the MTU travels in fragments. */
    public static final int MAX_DATA_BYTES = DatagramSocket.MAX_DATA_BYTES;

    private final IpStack stack;
    private final Calls calls;
    private final UdpPorts udp;
    private final TcpPorts tcp;
    private final Link link;

    private IpInterface(IbDevice device, InterfaceSettings settings, TcpSettings tcpSettings) {
        stack = new IpStack(device, 0, settings, true);
        calls = new Calls(device.host(), stack.costs().systemCallPs);
        udp = new UdpPorts(stack, calls::changed);
        tcp = new TcpPorts(stack, tcpSettings, calls::changed);
        tcp.bind();
        link = new Link(stack.net(), calls, udp, tcp);
    }

    /** Starts to describe the interface of a device that {@link Cluster#device} gave. */
    public static Builder on(Device device) {
        if (device instanceof IbDevice own) {
            return new Builder(own);
        }
        throw Calls.invalid("the device must come from a Cluster");
    }

    /** Its address: 10.0.0.0 plus the port's LID. 255.255.255.255 reaches all other interfaces. */
    public InetAddress address() {
        return Addresses.toInet(stack.address());
    }

    /** The IP MTU in effect. */
    public int mtuBytes() {
        return calls.make(stack.net()::mtuBytes);
    }

    /** The size of the send queue, after rounding. */
    public int sendQueueSize() {
        return stack.net().settings().rings().sendEntries();
    }

    /** The size of the receive queue, after rounding. */
    public int receiveQueueSize() {
        return stack.net().settings().rings().receiveEntries();
    }

    /**
     * Queues a UDP datagram for another interface. It does not wait.
     *
     * @return false if the interface is stopped, or 4 MiB are queued already
     * @throws VerbsException EINVAL for too much data, a bad port, or an address that is its own or not IPv4
     */
    public boolean send(int fromPort, InetSocketAddress to, byte[] data) {
        int destination = Addresses.ofPeer(to, address());
        Addresses.checkPort(fromPort);
        if (data.length > MAX_DATA_BYTES) {
            throw Calls.invalid("a datagram holds at most " + MAX_DATA_BYTES + " bytes, not " + data.length);
        }
        return calls.retryUntil(() -> udp.send(fromPort, destination, to.getPort(), data), Duration.ZERO);
    }

    /** Takes the oldest unread datagram, or waits for one. Up to 4,096 are kept. */
    public Optional<Datagram> receive(Duration timeout) {
        return calls.retry(udp::receive, timeout).map(arrival -> {
            Endpoints ends = arrival.endpoints();
            return new Datagram(
                    Addresses.toInet(ends.remoteAddress(), ends.remotePort()), ends.localPort(), arrival.data());
        });
    }

    /**
     * Takes TCP connections on a port, or on any free one for port 0.
     *
     * @throws VerbsException EADDRINUSE if the port has a listener; EINVAL for a bad port
     */
    public TcpListener listen(int port) {
        Addresses.checkPort(port);
        return new TcpListener(calls, address(), calls.make(() -> tcp.listen(port)));
    }

    /**
     * Opens a TCP connection to another interface. It returns after the handshake, which does not wait for an accept.
     *
     * @throws VerbsException ECONNREFUSED if nothing listens there; ETIMEDOUT if no answer comes in time, or within the
     *     127 s of TCP's retries; EHOSTUNREACH for an address outside 10.0.0.0/16; EINVAL for its own address, or one
     *     that is not IPv4; EADDRNOTAVAIL if all its ports are in use
     */
    public TcpStream connect(InetSocketAddress to, Duration timeout) {
        int destination = Addresses.ofPeer(to, address());
        if (!NetDevice.isOnLink(destination)) {
            throw new VerbsException(VerbsException.Errno.EHOSTUNREACH, to + " is outside 10.0.0.0/16");
        }
        StreamSocket socket = calls.make(() -> tcp.connect(destination, to.getPort()));
        try {
            if (!calls.retryUntil(socket::isConnected, timeout)) {
                throw new VerbsException(VerbsException.Errno.ETIMEDOUT, to + " did not answer within " + timeout);
            }
        } catch (VerbsException e) {
            calls.free(socket::abort);
            throw e;
        }
        return new TcpStream(calls, address(), socket);
    }

    /** The counters so far. They last through a stop. */
    public Statistics statistics() {
        return calls.look(() -> {
            LinkCounters counted = stack.net().counters();
            return new Statistics(
                    counted.rxPackets,
                    counted.rxBytes,
                    counted.rxDropped,
                    counted.txPackets,
                    counted.txBytes,
                    counted.txErrors,
                    counted.txDropped + counted.txQueueDrops + counted.txDiscarded,
                    stack.net().receiveRingDrops(),
                    stack.counters().socketBufferDrops);
        });
    }

    /**
     * As {@code ip link set down}: waits until all posted work has been flushed. Packets in the transmit queue are
     * dropped and counted. Datagrams that are still in the socket, and TCP connections, wait for {@link #start()}.
     */
    public void stop() {
        link.stop();
    }

    /**
     * As {@code ip link set up}: waits for the carrier.
     *
     * @throws VerbsException EHOSTUNREACH if the port cannot join the broadcast group; the interface stays stopped
     */
    public void start() {
        link.start();
    }

    /**
     * Closes its sockets, stops the interface and frees its queues, so that the device can have another. Unless it is
     * stopped, it first sends what was queued or written, and gives up on that after 5 s without progress. A second call,
     * or one after the cluster's end, does nothing.
     *
     * @throws VerbsException ETIMEDOUT, once all is freed, if it gave up on bytes of a TCP stream
     */
    @Override
    public void close() {
        link.close();
    }

    /** What is wrong with the accounts of its buffers. */
    List<String> audit() {
        return calls.make(stack::audit);
    }

    /** The choices for an interface, all optional. What is not chosen follows the cluster's module parameters. */
    public static final class Builder {
        private final IbDevice device;
        private final InterfaceChoices choices = new InterfaceChoices();

        private Builder(IbDevice device) {
            this.device = device;
        }

        /** Chooses the driver. The default is the current one. */
        public Builder revision(Revision driver) {
            choices.revision = driver;
            return this;
        }

        /**
         * Asks for a send queue. The revision clamps and rounds the size, or before the patch ignores it. With Enhanced IPoIB,
         * the default from ConnectX-4 on, it is the size for each channel.
         */
        public Builder sendQueueSize(int entries) {
            choices.sendEntries = entries;
            return this;
        }

        /** Asks for a receive queue, likewise. */
        public Builder receiveQueueSize(int entries) {
            choices.receiveEntries = entries;
            return this;
        }

        /** Uses RC connections to peers that do so too. Only the current revision can, with the legacy driver. */
        public Builder connected() {
            choices.connected = true;
            return this;
        }

        /** Uses only the UD queue pair. This is the default, unless the parameter {@code ipoib.mode} says otherwise. */
        public Builder datagram() {
            choices.connected = false;
            return this;
        }

        /** Sets the IP MTU. The default is the largest: 65,520 when connected, else the broadcast group's less 4. */
        public Builder mtuBytes(int bytes) {
            choices.mtuBytes = bytes;
            return this;
        }

        /**
         * Makes the interface, and waits for its carrier.
         *
         * @throws VerbsException EINVAL for a mode, MTU or parameter that the driver refuses; EBUSY if the device has
         *     an interface; EHOSTUNREACH if the port cannot join the broadcast group
         */
        public IpInterface up() {
            Calls.checkMayWait(device.host());
            Kernel kernel = device.machine().kernel();
            IpInterface made = kernel.query(kernel.hostLoop(), this::make);
            try {
                made.start();
            } catch (VerbsException e) {
                made.close();
                throw e;
            }
            return made;
        }

        private IpInterface make() {
            try {
                return new IpInterface(
                        device,
                        choices.settingsOf(device),
                        TcpSettings.read(device.host().settings().parameters()));
            } catch (InputException e) {
                throw Calls.invalid(String.valueOf(e.getMessage()));
            }
        }
    }
}
