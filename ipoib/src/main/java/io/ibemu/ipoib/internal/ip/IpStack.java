package io.ibemu.ipoib.internal.ip;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.FaultKind;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.topology.Port;
import io.ibemu.ipoib.internal.driver.InterfaceSettings;
import io.ibemu.ipoib.internal.driver.NetDevice;
import io.ibemu.ipoib.internal.driver.Offloads;
import io.ibemu.ipoib.internal.packet.Echo;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.NetBuffers;
import io.ibemu.ipoib.internal.packet.Tcp;
import io.ibemu.ipoib.kapi.net.DatagramSocket;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.Long2ObjectHashMap;

/** An interface with IPv4 and its sockets. It belongs to the host loop. */
public final class IpStack implements NetInterface {
    /** Linux's default for {@code ip_local_port_range}. */
    private static final int FIRST_PORT = 32_768;

    public static final int PORTS = 61_000 - FIRST_PORT;

    private final NetBuffers buffers;
    private final NetDevice net;
    private final SocketCosts costs;
    private final ProtocolCounters counters = new ProtocolCounters();
    private final SocketLoad load = new SocketLoad();
    private final Fragments fragments;
    private final Int2ObjectHashMap<EchoResponder> echoesByChannel = new Int2ObjectHashMap<>();
    private final Long2ObjectHashMap<Socket> sockets = new Long2ObjectHashMap<>();
    private final ArrayDeque<Socket> waitingForRoom = new ArrayDeque<>(0);

    /** Each is asked at every change of the link, until it answers that it is done. */
    private final List<BooleanSupplier> watchers = new ArrayList<>();

    private int packetsMade;
    private int portsUsed;

    /**
     * @param index its number among the host's interfaces
     * @param carriesPayload whether packets have real bytes past their headers
     */
    public IpStack(IbDevice device, int index, InterfaceSettings settings, boolean carriesPayload) {
        costs = device.profile().constants(SocketCosts.class, SocketCosts::new);
        buffers = new NetBuffers(carriesPayload);
        fragments = new Fragments(buffers, counters);
        Underside upper = new Underside();
        net = new NetDevice(device, index, settings, buffers, upper);
        device.machine().register(upper);
    }

    /** Every interface is one of these. */
    public static IpStack of(NetInterface net) {
        return (IpStack) net;
    }

    public NetDevice net() {
        return net;
    }

    public NetBuffers buffers() {
        return buffers;
    }

    public SocketCosts costs() {
        return costs;
    }

    public ProtocolCounters counters() {
        return counters;
    }

    public EventLoop loop() {
        return net.device().machine().loop();
    }

    @Override
    public IbDevice device() {
        return net.device();
    }

    @Override
    public int address() {
        return net.address();
    }

    @Override
    public boolean hasCarrier() {
        return net.hasCarrier();
    }

    @Override
    public void addNeighbour(NetInterface peer) {
        net.addNeighbour(of(peer).net);
    }

    @Override
    public void recall(NetInterface peer) {
        net.recall(of(peer).net);
    }

    @Override
    public int mtuBytesTo(NetInterface peer) {
        return net.mtuBytesTo(peer.address());
    }

    @Override
    public int segmentBytesTo(NetInterface peer) {
        return segmentBytesTo(peer.address());
    }

    public int segmentBytesTo(int address) {
        return net.mtuBytesTo(address) - Ipv4.HEADER_BYTES - Tcp.HEADER_BYTES;
    }

    /** The CPU time of a copy from or to a program, with the checksum unless the adapter sees to that. */
    public long copyPs(long bytes, boolean sending) {
        Offloads offloads = net.settings().offloads();
        return costs.copyPs(bytes, !(sending ? offloads.txChecksum() : offloads.rxChecksum()));
    }

    @Override
    public boolean sendsStraightTo(NetInterface peer) {
        return net.sendsStraightTo(peer.address());
    }

    @Override
    public boolean isAftermath(long ps) {
        return net.isAftermath(ps);
    }

    @Override
    public long lastCrowdedPs() {
        return net.lastCrowdedPs();
    }

    @Override
    public DatagramSocket openUdp(
            Cpu cpu, int port, NetInterface peer, int peerPort, int bufferBytes, DatagramSocket.User user) {
        return new MarkingSocket(this, cpu, new Endpoints(Ipv4.UDP, port, peer.address(), peerPort), bufferBytes, user);
    }

    @Override
    public DatagramSocket openPing(Cpu cpu, NetInterface peer, DatagramSocket.User user) {
        return new MarkingSocket(
                this,
                cpu,
                new Endpoints(Ipv4.ICMP, nextPort(), peer.address(), 0),
                DatagramSocket.DEFAULT_BUFFER_BYTES,
                user);
    }

    @Override
    public Cpu nextCpu() {
        Machine machine = net.device().machine();
        Cpu cpu = machine.nextCpu();
        return cpu == net.interruptCpu() ? machine.nextCpu() : cpu;
    }

    @Override
    public int nextPort() {
        return FIRST_PORT + portsUsed++ % PORTS;
    }

    @Override
    public void bringUp(Runnable onCarrier, Consumer<String> onRefusal) {
        watch(() -> {
            net.open();
            if (net.hasCarrier()) {
                onCarrier.run();
                return true;
            }
            net.joinRefusal()
                    .ifPresent(reason ->
                            onRefusal.accept(net.where() + " cannot join the IPoIB broadcast group: " + reason));
            return net.joinRefusal().isPresent();
        });
    }

    /** Stops the interface, and calls back when it is down. Sockets stay, and wait for it. */
    public void bringDown(Runnable onDown) {
        net.stop();
        watch(() -> {
            boolean down = net.state() != NetDevice.State.STOPPING;
            if (down) {
                onDown.run();
            }
            return down;
        });
    }

    @Override
    public void bounce(long downPs) {
        Port port = net.device().port();
        loop().trace()
                .record(
                        Trace.Kind.FAULT,
                        port.node().index(),
                        port.number(),
                        FaultKind.INTERFACE_STOP.ordinal(),
                        downPs);
        bringDown(() -> loop().after(downPs, () -> bringUp(() -> {}, reason -> {})));
    }

    @Override
    public List<String> audit() {
        List<String> faults = new ArrayList<>();
        net.audit(faults);
        int held = net.heldPackets() + fragments.held();
        for (EchoResponder echoes : echoesByChannel.values()) {
            held += echoes.held();
        }
        for (Socket socket : sockets.values()) {
            held += socket.heldPackets();
        }
        if (held != buffers.inUse()) {
            faults.add(buffers.inUse() + " packet buffers are in use, and " + held + " have an owner");
        }
        if (counters.checksumErrors > 0) {
            faults.add(counters.checksumErrors + " packets came with a wrong checksum");
        }
        faults.replaceAll(fault -> net.where() + ": " + fault);
        return faults;
    }

    /** A new packet with its IPv4 header. Real payload is not left all zeros, so that checksums tell of damage to it. */
    public NetBuffer newPacket(int protocol, int destination, int payloadBytes) {
        NetBuffer packet = buffers.take(Ipv4.PAYLOAD + payloadBytes);
        address(packet, protocol, destination);
        packet.fill(NetBuffer.HEADER_ROOM_BYTES, (byte) packetsMade);
        return packet;
    }

    /** Takes over a packet, and sends it whole or in fragments. The caller has paid for each. */
    public void transmit(NetBuffer packet) {
        fragments.transmit(packet, net);
    }

    int packetsOf(NetBuffer packet) {
        return Fragments.count(packet, net.mtuBytesTo(Ipv4.destination(packet)));
    }

    void address(NetBuffer packet, int protocol, int destination) {
        Ipv4.write(packet, protocol, net.address(), destination, ++packetsMade);
    }

    SocketLoad load() {
        return load;
    }

    /** A socket without a peer sends by the first channel, as broadcasts must. */
    int channelOf(Endpoints ends) {
        if (ends.remoteAddress() == 0) {
            return 0;
        }
        return net.channelOf(
                ends.remoteAddress(), ends.remotePort(), ends.protocol() == Ipv4.ICMP ? 0 : ends.localPort());
    }

    public boolean isBound(Endpoints ends) {
        return sockets.containsKey(ends.key());
    }

    void bind(Socket socket) {
        if (sockets.putIfAbsent(socket.endpoints.key(), socket) != null) {
            throw new IllegalStateException(socket.endpoints + " is in use on " + net.where());
        }
    }

    void unbind(Socket socket) {
        sockets.remove(socket.endpoints.key());
    }

    void wakeOnRoom(Socket socket) {
        if (!socket.waitingForRoom) {
            socket.waitingForRoom = true;
            waitingForRoom.addLast(socket);
        }
    }

    /** Counts a datagram that its reader had no room for. */
    void countOverflow() {
        counters.socketBufferDrops++;
        net.traceDrop(DropCause.SOCKET_BUFFER);
    }

    void overflow(NetBuffer packet) {
        countOverflow();
        buffers.free(packet);
    }

    private EchoResponder echoesOn(int channel) {
        EchoResponder echoes = echoesByChannel.get(channel);
        if (echoes == null) {
            echoes = new EchoResponder(this, net.cpuOf(channel));
            echoesByChannel.put(channel, echoes);
        }
        return echoes;
    }

    private void watch(BooleanSupplier watcher) {
        if (!watcher.getAsBoolean()) {
            watchers.add(watcher);
        }
    }

    private void dispatch(NetBuffer packet) {
        if (Ipv4.protocol(packet) == Ipv4.ICMP && Echo.isRequest(packet)) {
            echoesOn(packet.channel).answer(packet);
            return;
        }
        Socket socket = sockets.get(Endpoints.keyOf(packet));
        if (socket == null) {
            socket = sockets.get(Endpoints.keyOfAny(packet));
        }
        if (socket == null) {
            buffers.free(packet);
        } else {
            socket.accept(packet);
        }
    }

    /** The stack as its driver and its machine see it. */
    private final class Underside implements NetDevice.Upper, Instrumented {
        @Override
        public void receive(NetBuffer packet) {
            if (packet.segmentBytes > 0) {
                // GRO has checked each of its segments.
                dispatch(packet);
                return;
            }
            boolean valid = Ipv4.isValid(packet);
            NetBuffer whole = valid ? fragments.reassemble(packet) : packet;
            if (whole == null) {
                return;
            }
            if (valid && Ipv4.isPayloadValid(whole)) {
                dispatch(whole);
            } else {
                counters.checksumErrors++;
                buffers.free(whole);
            }
        }

        @Override
        public void roomToSend() {
            while (!waitingForRoom.isEmpty()) {
                Socket socket = waitingForRoom.removeFirst();
                socket.waitingForRoom = false;
                socket.wake();
            }
        }

        @Override
        public void linkChanged() {
            roomToSend();
            List<BooleanSupplier> asked = List.copyOf(watchers);
            watchers.clear();
            asked.forEach(IpStack.this::watch);
        }

        @Override
        public void counters(Consumer<Readings> out) {
            out.accept(counters.readings(net.where()));
            load.report(net.where(), out);
        }
    }
}
