package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.core.kapi.subnet.SaClient;
import io.ibemu.core.subnet.Join;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.ipoib.internal.packet.Arp;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.NetBuffers;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.device.IbCq;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbPd;
import io.ibemu.verbs.kapi.device.IbQp;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One IPoIB interface, on the first partition of a port. Its address is 10.0.0.0 plus the port's LID. */
public final class NetDevice {
    private static final int NETWORK = 10 << 24;
    private static final int MULTICAST_QP = 0xff_ffff;
    private static final long DRAIN_INTERVAL_PS = Time.MILLISECOND;
    private static final long DRAIN_LIMIT_PS = 5 * Time.SECOND;

    /** The protocols above an interface. */
    public interface Upper {
        /** Takes over an IPv4 packet. */
        void receive(NetBuffer packet);

        /** The transmit queue is at most half full. */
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

    final IbDevice device;
    final InterfaceSettings settings;
    final EventLoop loop;
    final NetBuffers buffers;
    final DriverCosts costs;
    final Upper upper;
    final int pkey;
    final Arp.Station station;
    final LinkCounters counters = new LinkCounters();
    final TransmitQueue queue;
    final Neighbours neighbours;
    final BroadcastGroup group;
    final SendRing sends;
    final ReceiveRing receives;
    final @Nullable Connections connections;

    private final String name;
    private final Cpu interruptCpu;
    private final IbPd pd;
    private final IbQp qp;
    private final List<Poller> pollers;
    private final LinkMonitor monitor;
    private final Timer drainTimer;
    private State state = State.DOWN;
    private long stoppingSincePs;
    private int mtuBytes;

    /** @param index its number among the host's interfaces, which take their interrupts on the last cores */
    public NetDevice(IbDevice device, int index, InterfaceSettings settings, NetBuffers buffers, Upper upper) {
        this.device = device;
        this.settings = settings;
        this.buffers = buffers;
        this.upper = upper;
        Machine machine = device.machine();
        SaClient sa = device.host().sa();
        if (device.lid() != 0 && !sa.connectionManager().listen(device.lid(), NetDevice.class, this)) {
            throw new VerbsException(VerbsException.Errno.EBUSY, device.name() + " has an IPoIB interface already");
        }
        name = "ib" + index;
        loop = machine.loop();
        interruptCpu = machine.cpu(Math.floorMod(-1 - index, machine.cores()));
        costs = DriverCosts.of(device);
        pkey = sa.pkeys(device.port()).stream().findFirst().orElse(Subnet.DEFAULT_PKEY);
        settings.logLines().forEach(this::log);

        int sendEntries = settings.sendEntries();
        int receiveEntries = settings.receiveEntries();
        int portMtuBytes = device.port().mtuCapBytes();
        pollers = createPollers();
        IbCq receiveCq = pollers.get(0).cq;
        IbCq sendCq = pollers.get(pollers.size() - 1).cq;
        pd = device.allocateProtectionDomain();
        qp = pd.createQueuePair(QueuePair.Type.UD, sendCq, sendEntries, receiveCq, receiveEntries);
        station = new Arp.Station(
                NETWORK | device.lid(), qp.number(), device.port().guid(), settings.connected());
        sends = new SendRing(qp, sendEntries, 0);
        receives = new ReceiveRing(
                DmaBuffers.forReceives(pd, buffers, receiveEntries, Headers.GRH_BYTES, portMtuBytes),
                receiveEntries,
                WorkId.RECEIVE,
                qp::postReceive,
                qp::postedReceives);
        int longestSendBytes = settings.connected() ? Connections.MAX_PACKET_BYTES : portMtuBytes;
        queue = new TransmitQueue(this, DmaBuffers.forSends(pd, buffers, sendEntries, longestSendBytes));
        connections = settings.connected() ? new Connections(this, pd, sendCq, receiveCq) : null;
        neighbours = new Neighbours(this);
        group = new BroadcastGroup(this);
        drainTimer = new Timer(loop, this::drain);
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

    public Cpu interruptCpu() {
        return interruptCpu;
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

    /** Whether the transmit queue takes so many packets now. An empty one takes any burst, even if some are then lost. */
    public boolean hasRoom(int packets) {
        return hasCarrier() && (queue.room() >= packets || queue.waiting() == 0);
    }

    /** Enters a peer in the ARP table, as a static entry would. */
    public void addNeighbour(NetDevice peer) {
        neighbours.learn(peer.station, peer.device.lid());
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
            queue.enqueue(packet);
        } else {
            neighbours.resolve(packet);
        }
    }

    /** Fails the QPs, and starts to wait for their flushed work. The state is DOWN when all of it is back. */
    public void stop() {
        if (state == State.DOWN || state == State.STOPPING) {
            return;
        }
        state = State.STOPPING;
        stoppingSincePs = loop.nowPs();
        Join.Member member = group.member();
        if (member != null) {
            qp.detachMulticast(member.mlid());
        }
        group.leave();
        queue.purge();
        if (connections != null) {
            connections.endAll();
        }
        neighbours.flush();
        qp.toError();
        if (settings.revision() == Revision.CURRENT) {
            pollers.forEach(Poller::disable);
        }
        drain();
    }

    /** Frees the QP, the CQs and the memory of an interface that is down. */
    public void close() {
        device.host().sa().connectionManager().stopListening(device.lid(), NetDevice.class);
        qp.close();
        pollers.forEach(poller -> poller.cq.close());
        queue.close();
        receives.close();
        if (connections != null) {
            connections.receives.close();
        }
        pd.close();
    }

    /** The packet buffers that the driver holds. */
    public int heldPackets() {
        return queue.waiting() + postedSends() + neighbours.held() + group.held();
    }

    /** Adds what is wrong with the books of the rings. Nothing should be, between any two events. */
    public void audit(List<String> faults) {
        queue.audit(faults);
        if (postedSends() != queue.outstanding()) {
            faults.add("the rings hold " + postedSends() + " sends, and " + queue.outstanding() + " are outstanding");
        }
        if (state == State.DOWN && heldPackets() + receives.outstanding() > 0) {
            faults.add("it is down, with " + heldPackets() + " packets and " + receives.outstanding() + " receives");
        }
        if (state == State.UP && qp.state() == QueuePair.State.RTS && receives.outstanding() != receives.entries()) {
            faults.add(receives.outstanding() + " of " + receives.entries() + " receives are posted");
        }
        if (connections != null && connections.receives.outstanding() != connections.receives.entries()) {
            faults.add(
                    connections.receives.outstanding() + " of " + receives.entries() + " shared receives are posted");
        }
    }

    /** The driver's transmit routine, which the queue calls only while it is awake. */
    void start(NetBuffer packet) {
        Join.Member member = group.member();
        if (member == null) {
            if (packet.nextHop == Ipv4.BROADCAST) {
                group.hold(packet);
            } else {
                drop(packet);
            }
        } else if (packet.nextHop == Ipv4.BROADCAST) {
            queue.post(sends, packet, member.mtuBytes(), member.mlid(), member.sl(), MULTICAST_QP, member.qkey());
        } else {
            startUnicast(packet, member);
        }
    }

    void joined(Join.Member member) {
        qp.toInit(pkey, member.qkey());
        receives.postAll();
        qp.toReadyToReceive();
        qp.toReadyToSend(0);
        qp.attachMulticast(member.mlid());
        pollers.forEach(Poller::enable);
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
        state = State.UP;
        upper.linkChanged();
    }

    void complete(Completion completion) {
        boolean receive = WorkId.isReceive(completion.id);
        long slot = WorkId.slot(completion.id);
        int entries = receive ? receives.entries() : queue.entries();
        Connections owner = WorkId.isConnected(completion.id) ? connections : null;
        if (slot < 0 || slot >= entries) {
            log((receive ? "recv" : "send") + " completion event with wrid " + slot + " (> " + entries + ")");
        } else if (receive) {
            received(owner == null ? receives : owner.receives, completion, (int) slot);
        } else if (owner != null) {
            owner.sendCompleted(completion, (int) slot);
        } else {
            logFailure("send", completion);
            queue.complete(sends, (int) slot);
        }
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

    public void traceDrop(DropCause cause) {
        loop.trace().drop(cause, device.port().node().index(), qp.number(), device.lid());
    }

    void log(String text) {
        device.machine().log(name + ": " + text);
    }

    /** The receive CQ's comes first. The driver of 2006 has that one for both directions. */
    private List<Poller> createPollers() {
        int sendEntries = settings.sendEntries();
        int receiveEntries = settings.receiveEntries();
        if (settings.revision() != Revision.CURRENT) {
            return List.of(
                    new Poller.InInterrupt(this, device.createCompletionQueue(sendEntries + receiveEntries + 1)));
        }
        IbCq receiveCq = device.createCompletionQueue(
                settings.connected() ? sendEntries + 2 * receiveEntries + 2 : receiveEntries + 1);
        if (settings.receiveMicros() > 0 && device.moderates()) {
            receiveCq.modify(settings.receiveFrames(), settings.receiveMicros());
        } else if (settings.receiveMicros() > 0) {
            device.host()
                    .notes()
                    .add("ipoib rx_usecs has no effect on " + device.profile().name() + ", which has no CQ moderation");
        }
        return List.of(
                new Poller.Napi(this, receiveCq, Poller.RECEIVE_BATCH),
                new Poller.Napi(this, device.createCompletionQueue(sendEntries), Poller.SEND_BATCH));
    }

    private void startUnicast(NetBuffer packet, Join.Member member) {
        Neighbour neighbour = Objects.requireNonNull(neighbours.find(packet.nextHop));
        Arp.Station peer = Objects.requireNonNull(neighbour.station);
        PathRecord path = neighbour.path;
        if (path == null) {
            neighbours.hold(neighbour, packet);
        } else if (connections != null && peer.takesConnections() && packet.etherType() != NetBuffer.TYPE_ARP) {
            connections.send(neighbour, path, packet);
        } else {
            queue.post(sends, packet, member.mtuBytes(), path.dlid(), path.sl(), peer.qpNumber(), member.qkey());
        }
    }

    /** A receive that failed is posted again only in the shared ring, which outlives any one QP. */
    private void received(ReceiveRing ring, Completion completion, int slot) {
        ring.reclaim(slot);
        boolean shared = ring != receives;
        boolean wanted = completion.status == Status.SUCCESS && state == State.UP;
        boolean ownBroadcast = !shared && completion.slid == device.lid() && completion.sourceQp == qp.number();
        if (!shared) {
            logFailure("recv", completion);
        } else if (completion.status != Status.SUCCESS) {
            counters.rxDropped++;
        }
        if (wanted && !ownBroadcast) {
            deliver(ring.packet(buffers, slot, completion.bytes), completion.slid);
        }
        if (wanted || shared) {
            ring.post(slot);
            monitor.reposted(ring);
        }
    }

    private void deliver(NetBuffer packet, int slid) {
        counters.rxPackets++;
        counters.rxBytes += packet.bytes() - NetBuffer.LINK_HEADER_BYTES;
        if (packet.etherType() == NetBuffer.TYPE_IPV4) {
            upper.receive(packet);
        } else if (packet.etherType() == NetBuffer.TYPE_ARP && packet.bytes() >= Arp.BYTES) {
            neighbours.receive(packet, slid);
        } else {
            buffers.free(packet);
        }
    }

    private void logFailure(String direction, Completion completion) {
        if (completion.status != Status.SUCCESS && completion.status != Status.FLUSHED) {
            log("failed " + direction + " event (status=" + completion.status + ", wrid=" + WorkId.slot(completion.id)
                    + ")");
        }
    }

    private int postedSends() {
        return sends.outstanding() + (connections == null ? 0 : connections.outstandingSends());
    }

    private void drain() {
        if (settings.revision() == Revision.CURRENT) {
            pollers.forEach(Poller::drain);
        }
        boolean drained = queue.outstanding() + receives.outstanding() == 0;
        if (!drained && loop.nowPs() - stoppingSincePs < DRAIN_LIMIT_PS) {
            drainTimer.setAfter(DRAIN_INTERVAL_PS);
            return;
        }
        if (!drained) {
            log("timing out; " + queue.outstanding() + " sends " + receives.outstanding() + " receives not completed");
        }
        // No completion of this life may be left to turn up in the next.
        qp.reset();
        pollers.forEach(Poller::disable);
        pollers.forEach(Poller::drainRegardless);
        queue.abandon(sends);
        receives.abandon();
        if (connections != null) {
            connections.abandon();
        }
        state = State.DOWN;
        upper.linkChanged();
    }
}
