package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.kapi.subnet.PortAddresses;
import io.ibemu.core.kapi.subnet.SaClient;
import io.ibemu.core.subnet.Join;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.ipoib.internal.packet.Arp;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.NetBuffers;
import io.ibemu.verbs.cm.Listener;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One IPoIB interface, on the first partition of a port: its state, its MTU, and the parts that do its work. Its address
 * is 10.0.0.0 plus the port's LID.
 */
public final class NetDevice {
    /** The protocols above an interface. */
    public interface Upper {
        /** Takes over an IPv4 packet. */
        void receive(NetBuffer packet);

        /** A transmit queue is at most half full. */
        void roomToSend();

        /** The carrier has come up, a join has failed, or a stop has ended. */
        void linkChanged();
    }

    /** Where an interface is between {@link #open()} and the end of {@link #stop()}. */
    public enum State {
        DOWN,
        JOINING,
        UP,
        STOPPING
    }

    final String name;
    final IbDevice device;
    final InterfaceSettings settings;
    final EventLoop loop;
    final NetBuffers buffers;
    final DriverCosts costs;
    final Upper upper;
    final int pkey;
    final Arp.Station station;
    final LinkCounters counters = new LinkCounters();
    final Channels channels;
    final Neighbours neighbours;
    final BroadcastGroup group;
    final @Nullable Connections connections;
    final LinkMonitor monitor;
    final TransmitPath transmitPath = new TransmitPath(this);

    private final Listener listener;
    private final @Nullable Track track;
    private final Accounts accounts = new Accounts(this);
    private final Shutdown shutdown;
    private State state = State.DOWN;
    private int mtuBytes;

    /** @param index its number among the host's interfaces, which take their interrupts on the last cores */
    public NetDevice(IbDevice device, int index, InterfaceSettings settings, NetBuffers buffers, Upper upper) {
        this.device = device;
        this.settings = settings;
        this.buffers = buffers;
        this.upper = upper;
        Machine machine = device.machine();
        SaClient sa = device.host().sa();
        listener = Connections.listen(this);
        name = "ib" + index;
        track = machine.track(this::where);
        loop = machine.loop();
        costs = DriverCosts.of(device, settings.isEnhanced());
        pkey = sa.pkeys(device.port()).stream().findFirst().orElse(Subnet.DEFAULT_PKEY);
        settings.rings().logLines().forEach(this::log);
        if (settings.connected()) {
            log("enabling connected mode will cause multicast packet drops");
        }

        int portMtuBytes = device.port().mtuCapBytes();
        channels = new Channels(this, index);
        station = new Arp.Station(
                PortAddresses.NETWORK | device.lid(),
                channels.first.qp.number(),
                device.port().guid(),
                settings.connected());
        connections = settings.connected() ? new Connections(this) : null;
        neighbours = new Neighbours(this);
        group = new BroadcastGroup(this);
        shutdown = new Shutdown(this, () -> enter(State.DOWN));
        mtuBytes = settings.mtuBytes() > 0
                ? settings.mtuBytes()
                : InterfaceSettings.largestMtuBytes(settings.connected(), portMtuBytes);
        monitor = new LinkMonitor(this);
        machine.register(monitor);
    }

    public IbDevice device() {
        return device;
    }

    public InterfaceSettings settings() {
        return settings;
    }

    public DriverCosts costs() {
        return costs;
    }

    public LinkCounters counters() {
        return counters;
    }

    /** The core of the first channel, which is the legacy driver's only one. */
    public Cpu interruptCpu() {
        return channels.first.cpu;
    }

    public Cpu cpuOf(int channel) {
        return channels.open.get(channel).cpu;
    }

    /** The {@link NetBuffer#channel} of a flow with a peer, which this opens if need be. Ports of 0 stand for none. */
    public int channelOf(int remoteAddress, int remotePort, int localPort) {
        return channels.ofFlow(remoteAddress, remotePort, localPort).index;
    }

    /** For a socket that takes datagrams on any port, and so cannot name its flows beforehand. */
    public void steerUdpByAddress() {
        channels.offloads.ignoreUdpPorts();
    }

    /** The host and the interface, such as {@code node0 ib0}. */
    public String where() {
        return device.machine().name() + " " + name;
    }

    public int address() {
        return station.address();
    }

    public State state() {
        return state;
    }

    public boolean hasCarrier() {
        return state == State.UP;
    }

    /** Why the interface cannot join its broadcast group, if it has tried and failed. */
    public Optional<String> joinRefusal() {
        return Optional.ofNullable(group.refusal());
    }

    /** Packets that were lost or refused because no receive was posted. */
    public long receiveRingDrops() {
        return monitor.ringDrops();
    }

    /** The IP MTU. In datagram mode it is final only once the carrier is up. */
    public int mtuBytes() {
        return mtuBytes;
    }

    /** The MTU towards an address: in connected mode, broadcasts and peers in datagram mode get less. */
    public int mtuBytesTo(int address) {
        Join.Member member = group.member();
        if (connections == null || member == null) {
            return mtuBytes;
        }
        Neighbour neighbour = neighbours.find(address);
        boolean datagrams = address == Ipv4.BROADCAST
                || (neighbour != null && neighbour.station != null && !neighbour.station.takesConnections());
        return datagrams ? Math.min(mtuBytes, member.mtuBytes() - NetBuffer.LINK_HEADER_BYTES) : mtuBytes;
    }

    public boolean sendsStraightTo(int address) {
        Neighbour neighbour = neighbours.find(address);
        return hasCarrier() && connections == null && neighbour != null && neighbour.path != null;
    }

    public boolean isAftermath(long ps) {
        return monitor.isAftermath(ps);
    }

    public long lastCrowdedPs() {
        return monitor.lastCrowdedPs;
    }

    /** Whether a channel's queue takes so many packets now. An empty one takes any burst, even if some are then lost. */
    public boolean hasRoom(int channel, int packets) {
        TransmitQueue queue = channels.open.get(channel).queue;
        return hasCarrier() && (queue.room() >= packets || queue.waiting() == 0);
    }

    /** Enters a peer in the ARP table, as a static entry would. */
    public void addNeighbour(NetDevice peer) {
        neighbours.learn(peer.station, peer.device.lid());
    }

    /** Likewise, with the path to it if there is one. */
    public void recall(NetDevice peer) {
        if (neighbours.find(peer.address()) == null) {
            addNeighbour(peer);
            Objects.requireNonNull(neighbours.find(peer.address())).path = device.host()
                    .sa()
                    .knownPath(device.lid(), peer.device.lid(), pkey)
                    .orElse(null);
        }
    }

    /** Asks again where a peer is that has gone silent, as it may have a new QP. */
    public void doubt(int address) {
        if (hasCarrier()) {
            neighbours.ask(address);
        }
    }

    /** Whether an address is in the network of the interfaces. */
    public static boolean isOnLink(int address) {
        return (address & ~0xffff) == PortAddresses.NETWORK;
    }

    /** Starts the join, if the interface is down. The carrier follows. */
    public void open() {
        if (state == State.DOWN) {
            state = State.JOINING;
            group.join();
        }
    }

    /** Takes over an IPv4 packet. The caller has paid {@link DriverCosts#transmitPs()}. */
    public void transmit(NetBuffer packet) {
        packet.nextHop = Ipv4.destination(packet);
        if (state == State.DOWN || state == State.STOPPING) {
            drop(packet);
        } else if (packet.nextHop == Ipv4.BROADCAST) {
            enqueue(packet);
        } else {
            neighbours.resolve(packet);
        }
    }

    /** Fails the QPs, and starts to wait for their flushed work. The state is DOWN when all of it is back. */
    public void stop() {
        if (state == State.JOINING || state == State.UP) {
            state = State.STOPPING;
            shutdown.begin();
        }
    }

    /** Frees the QP, the CQs and the memory of an interface that is down. */
    public void close() {
        listener.close();
        if (connections != null) {
            connections.receives.close();
        }
        channels.close();
    }

    /** The packet buffers that the driver holds. */
    public int heldPackets() {
        return accounts.heldPackets();
    }

    /** Adds what is wrong with the books of the rings. */
    public void audit(List<String> faults) {
        accounts.audit(faults);
    }

    void joined(Join.Member member) {
        channels.start(member);
        int groupMtuBytes = member.mtuBytes() - NetBuffer.LINK_HEADER_BYTES;
        if (mtuBytes > groupMtuBytes && settings.connected()) {
            log("mtu > " + groupMtuBytes + " will cause multicast packet drops.");
        } else if (mtuBytes > groupMtuBytes) {
            mtuBytes = groupMtuBytes;
            if (settings.mtuBytes() > 0) {
                device.host()
                        .notes()
                        .add("ipoib mtu=" + settings.mtuBytes() + " gives " + mtuBytes
                                + ", the most that the broadcast group takes; raise its mtu= in the partition file");
            }
        }
        enter(State.UP);
    }

    void enqueue(NetBuffer packet) {
        channels.open.get(packet.channel).queue.enqueue(packet);
    }

    void drop(NetBuffer packet) {
        counters.txDropped++;
        traceDrop(DropCause.TX_DROPPED);
        buffers.free(packet);
    }

    void dropAll(ArrayDeque<NetBuffer> packets) {
        while (!packets.isEmpty()) {
            drop(packets.removeFirst());
        }
    }

    void discardAll(ArrayDeque<NetBuffer> packets) {
        counters.txDiscarded += packets.size();
        buffers.freeAll(packets);
    }

    public void traceDrop(DropCause cause) {
        loop.trace().drop(cause, device.port().node().index(), channels.first.qp.number(), device.lid());
        if (track != null) {
            track.instant("drop: " + cause.label());
        }
    }

    void log(String text) {
        device.machine().log(name + ": " + text);
    }

    private void enter(State settled) {
        state = settled;
        upper.linkChanged();
    }
}
