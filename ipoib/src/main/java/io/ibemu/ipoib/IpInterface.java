package io.ibemu.ipoib;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.ipoib.internal.driver.InterfaceSettings;
import io.ibemu.ipoib.internal.driver.LinkCounters;
import io.ibemu.ipoib.internal.ip.Endpoints;
import io.ibemu.ipoib.internal.ip.IpStack;
import io.ibemu.ipoib.internal.ip.RawSocket;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.Udp;
import io.ibemu.ipoib.kapi.net.DatagramSocket;
import io.ibemu.ipoib.kapi.net.QueueParameter;
import io.ibemu.verbs.Cluster;
import io.ibemu.verbs.Device;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.moderation.Moderation;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An IPoIB interface on a device of a {@link Cluster}, with one UDP socket for all its ports.
 *
 * <pre>{@code
 * try (Cluster cluster = Cluster.on(topology).start();
 *         IpInterface a = IpInterface.on(cluster.device("node0")).up();
 *         IpInterface b = IpInterface.on(cluster.device("node1")).receiveQueueSize(1024).up()) {
 *     a.send(5000, new InetSocketAddress(b.address(), 7), bytes);
 *     Datagram datagram = b.receive(Duration.ofSeconds(1)).orElseThrow();
 * }
 * }</pre>
 *
 * <p>Datagrams are lost as they are in Linux. In particular, only three packets can wait for the path to a new
 * neighbour, so start with one short datagram. Calls that wait let a virtual cluster's time pass. On a live cluster,
 * any thread may make any call.
 */
public final class IpInterface implements AutoCloseable {
    /** The most data in one datagram. One that does not fit the MTU travels in fragments. */
    public static final int MAX_DATA_BYTES = DatagramSocket.MAX_DATA_BYTES;

    private static final int BUFFER_BYTES = 4 << 20;
    private static final int MAX_UNREAD = 4096;
    private static final int MAX_PORT = 0xffff;

    /** Longer than a join takes, and than the 5 s after which a stop gives up on its work. */
    private static final long PATIENCE_PS = 60 * Time.SECOND;

    private final Kernel kernel;
    private final IpStack stack;
    private final RawSocket socket;
    private final Queue<Datagram> unread = new ArrayBlockingQueue<>(MAX_UNREAD);
    private final AtomicBoolean closed = new AtomicBoolean();

    private IpInterface(IbDevice device, InterfaceSettings settings) {
        kernel = device.machine().kernel();
        stack = new IpStack(device, 0, settings, true);
        socket = new RawSocket(stack, stack.nextCpu(), Endpoints.ANY_DATAGRAM, BUFFER_BYTES, new RawSocket.User() {
            @Override
            public void received(NetBuffer packet) {
                keep(packet);
            }
        });
        socket.bind();
    }

    /** Starts to describe the interface of a device that {@link Cluster#device} gave. */
    public static Builder on(Device device) {
        if (device instanceof IbDevice own) {
            return new Builder(own);
        }
        throw invalid("the device must come from a Cluster");
    }

    /** Its address: 10.0.0.0 plus the port's LID. 255.255.255.255 reaches all other interfaces. */
    public InetAddress address() {
        return toAddress(stack.address());
    }

    /** The IP MTU in effect. */
    public int mtuBytes() {
        return kernel.query(kernel.hostLoop(), stack.net()::mtuBytes);
    }

    /** The size of the send queue, after rounding. */
    public int sendQueueSize() {
        return stack.net().settings().sendEntries();
    }

    /** The size of the receive queue, after rounding. */
    public int receiveQueueSize() {
        return stack.net().settings().receiveEntries();
    }

    /**
     * Queues a UDP datagram for another interface. It does not wait.
     *
     * @return false if the interface is stopped, or 4 MiB are queued already
     * @throws VerbsException EINVAL for too much data, a bad port, or an address that is its own or not IPv4
     */
    public boolean send(int fromPort, InetSocketAddress to, byte[] data) {
        if (!(to.getAddress() instanceof Inet4Address target) || target.equals(address())) {
            throw invalid(to + " is not the IPv4 address of another interface");
        }
        if (fromPort < 0 || fromPort > MAX_PORT) {
            throw invalid("ports run from 0 to " + MAX_PORT + ", not " + fromPort);
        }
        if (data.length > MAX_DATA_BYTES) {
            throw invalid("a datagram holds at most " + MAX_DATA_BYTES + " bytes, not " + data.length);
        }
        int destination = ByteBuffer.wrap(target.getAddress()).getInt();
        return kernel.query(kernel.hostLoop(), () -> {
            checkOpen();
            if (!stack.hasCarrier() || !socket.isWritable()) {
                return false;
            }
            NetBuffer packet = stack.newPacket(Ipv4.UDP, destination, Udp.HEADER_BYTES + data.length);
            packet.putBytes(Udp.DATA, data);
            Udp.write(packet, fromPort, to.getPort());
            socket.send(packet);
            return true;
        });
    }

    /** Takes the oldest unread datagram, or waits for one. Up to 4,096 are kept. */
    public Optional<Datagram> receive(Duration timeout) {
        AtomicReference<@Nullable Datagram> taken = new AtomicReference<>();
        stack.device()
                .host()
                .await(
                        () -> {
                            taken.set(unread.poll());
                            return taken.get() != null;
                        },
                        timeout);
        return Optional.ofNullable(taken.get());
    }

    /** The counters so far. They last through a stop. */
    public Statistics statistics() {
        return kernel.query(kernel.hostLoop(), () -> {
            LinkCounters link = stack.net().counters();
            return new Statistics(
                    link.rxPackets,
                    link.rxBytes,
                    link.rxDropped,
                    link.txPackets,
                    link.txBytes,
                    link.txErrors,
                    link.txDropped,
                    stack.net().receiveRingDrops(),
                    stack.counters().socketBufferDrops);
        });
    }

    /** As {@code ip link set down}: waits until all posted work has been flushed. Datagrams not yet sent wait for {@link #start()}. */
    public void stop() {
        AtomicBoolean down = new AtomicBoolean();
        kernel.command(kernel.hostLoop(), () -> stack.bringDown(() -> down.set(true)));
        await(down::get);
    }

    /**
     * As {@code ip link set up}: waits for the carrier.
     *
     * @throws VerbsException EHOSTUNREACH if the port cannot join the broadcast group; the interface stays stopped
     */
    public void start() {
        AtomicReference<@Nullable Optional<String>> refusal = new AtomicReference<>();
        kernel.command(kernel.hostLoop(), () -> {
            checkOpen();
            stack.bringUp(() -> refusal.set(Optional.empty()), reason -> refusal.set(Optional.of(reason)));
        });
        await(() -> refusal.get() != null);
        Objects.requireNonNull(refusal.get()).ifPresent(reason -> {
            stop();
            throw new VerbsException(VerbsException.Errno.EHOSTUNREACH, reason);
        });
    }

    /** Stops the interface and frees its queues, so that the device can have another. Close it before its cluster. */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            stop();
            kernel.command(kernel.hostLoop(), () -> {
                socket.close();
                stack.net().close();
            });
        }
    }

    /** What is wrong with the accounts of its buffers. */
    List<String> audit() {
        return kernel.query(kernel.hostLoop(), stack::audit);
    }

    private void keep(NetBuffer packet) {
        byte[] data = new byte[Udp.dataBytes(packet)];
        packet.getBytes(Udp.DATA, data);
        InetSocketAddress source = new InetSocketAddress(toAddress(Ipv4.source(packet)), Ipv4.sourcePort(packet));
        if (!unread.offer(new Datagram(source, Ipv4.destinationPort(packet), data))) {
            stack.countOverflow();
        }
    }

    private void checkOpen() {
        if (closed.get()) {
            throw invalid("the interface is closed");
        }
    }

    private void await(BooleanSupplier condition) {
        if (!kernel.await(condition, PATIENCE_PS)) {
            throw new VerbsException(VerbsException.Errno.ETIMEDOUT, stack.net().where() + " does not answer");
        }
    }

    private static InetAddress toAddress(int address) {
        try {
            return InetAddress.getByAddress(
                    ByteBuffer.allocate(Integer.BYTES).putInt(address).array());
        } catch (UnknownHostException e) {
            throw new AssertionError("four bytes are an address", e);
        }
    }

    private static VerbsException invalid(String why) {
        return new VerbsException(VerbsException.Errno.EINVAL, why);
    }

    /** The choices for an interface, all optional. */
    public static final class Builder {
        private final IbDevice device;
        private Revision revision = Revision.CURRENT;
        private OptionalInt sendQueueSize = OptionalInt.empty();
        private OptionalInt receiveQueueSize = OptionalInt.empty();
        private OptionalInt mtuBytes = OptionalInt.empty();
        private boolean connected;

        private Builder(IbDevice device) {
            this.device = device;
        }

        /** Chooses the driver. The default is the current one. */
        public Builder revision(Revision driver) {
            revision = driver;
            return this;
        }

        /** Asks for a send queue. The revision clamps and rounds the size, or before the patch ignores it. */
        public Builder sendQueueSize(int entries) {
            sendQueueSize = OptionalInt.of(entries);
            return this;
        }

        /** Asks for a receive queue, likewise. */
        public Builder receiveQueueSize(int entries) {
            receiveQueueSize = OptionalInt.of(entries);
            return this;
        }

        /** Uses RC connections to peers that do so too. Only the current revision can. */
        public Builder connected() {
            connected = true;
            return this;
        }

        /** Sets the IP MTU. The default is the largest: 65,520 when connected, else the broadcast group's less 4. */
        public Builder mtuBytes(int bytes) {
            mtuBytes = OptionalInt.of(bytes);
            return this;
        }

        /**
         * Makes the interface, and waits for its carrier.
         *
         * @throws VerbsException EINVAL for a mode or MTU that the driver refuses; EBUSY if the device has an
         *     interface; EHOSTUNREACH if the port cannot join the broadcast group
         */
        public IpInterface up() {
            InterfaceSettings settings = settings();
            Kernel kernel = device.machine().kernel();
            IpInterface made = kernel.query(kernel.hostLoop(), () -> new IpInterface(device, settings));
            try {
                made.start();
            } catch (VerbsException e) {
                made.close();
                throw e;
            }
            return made;
        }

        private InterfaceSettings settings() {
            if (connected && revision != Revision.CURRENT) {
                throw invalid("the driver of 2006 has only datagram mode");
            }
            int largest =
                    InterfaceSettings.largestMtuBytes(connected, device.port().mtuCapBytes());
            if (mtuBytes.orElse(largest) < InterfaceSettings.MIN_MTU_BYTES || mtuBytes.orElse(largest) > largest) {
                throw invalid("the MTU runs from " + InterfaceSettings.MIN_MTU_BYTES + " to " + largest + ", not "
                        + mtuBytes.getAsInt());
            }
            return new InterfaceSettings(
                    revision,
                    sendQueueSize.orElse(QueueParameter.SEND.defaultEntries(revision)),
                    receiveQueueSize.orElse(QueueParameter.RECEIVE.defaultEntries(revision)),
                    connected,
                    mtuBytes.orElse(0),
                    Moderation.NONE);
        }
    }
}
