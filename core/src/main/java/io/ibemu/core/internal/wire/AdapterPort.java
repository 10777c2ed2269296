package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.mad.SubnetInfo;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.core.kapi.packet.Train;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.core.kapi.wire.Endpoint;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.subnet.AdaptiveRouting;
import io.ibemu.core.subnet.CongestionControl;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Port;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The first and the last stop of every packet, where it becomes a frame and a packet again. */
final class AdapterPort implements EndPort {
    private static final int NO_PKEY = -1;

    /** What a processor's first cache can hold. */
    private static final int LONGEST_TRAIN_BYTES = 32 << 10;

    private final Fabric fabric;
    private final Port port;
    private final int node;
    final Transmitter transmitter;
    private int lid;
    private int lmcMask;
    private List<Integer> vlBySl = List.of();

    /** The P_Key that the port's table last let in. */
    private int recentPkey;

    private @Nullable Endpoint device;

    private @Nullable Consumer<Boolean> onActiveChange;
    private boolean active;
    private long loopFreeAtPs;
    long loopbackPs;

    @SuppressWarnings("this-escape")
    AdapterPort(Fabric fabric, Port port) {
        this.fabric = fabric;
        this.port = port;
        node = port.node().index();
        transmitter = fabric.newTransmitter(port, this);
        reread();
    }

    /** Takes up the port's LID and tables. */
    void reread() {
        lid = fabric.registers.lid(port);
        lmcMask = -1 << fabric.registers.lmc(port);
        vlBySl = fabric.registers.qos(port).vlBySl();
        recentPkey = NO_PKEY;
        if (active != (state() == PortState.ACTIVE)) {
            active = !active;
            if (onActiveChange != null) {
                onActiveChange.accept(active);
            }
        }
    }

    @Override
    public Port port() {
        return port;
    }

    @Override
    public int lid() {
        return lid;
    }

    @Override
    public int lmc() {
        return fabric.registers.lmc(port);
    }

    @Override
    public PortState state() {
        return fabric.registers.state(port);
    }

    @Override
    public void onActiveChange(Consumer<Boolean> listener) {
        onActiveChange = listener;
    }

    @Override
    public LinkRate rate() {
        return fabric.registers.rate(port);
    }

    @Override
    public SubnetInfo subnetInfo() {
        return fabric.registers.info(port);
    }

    @Override
    public List<Integer> pkeys() {
        return fabric.registers.pkeys(port);
    }

    @Override
    public int vlOf(int sl) {
        return vlBySl.get(sl);
    }

    @Override
    public int adaptiveSls() {
        AdaptiveRouting rule = !fabric.tables.routesAdaptively()
                ? null
                : fabric.tables.adaptiveRouting(port.peer().node().index());
        return rule == null ? 0 : rule.slMask();
    }

    @Override
    public CongestionControl.@Nullable Throttling throttling() {
        return fabric.registers.throttling(port);
    }

    @Override
    public EventLoop loop() {
        return fabric.loop;
    }

    @Override
    public PacketPool packets() {
        return fabric.packets;
    }

    @Override
    public boolean isExpress() {
        return fabric.express;
    }

    /** Two fit a buffer, so that one can travel while the other is taken out. */
    @Override
    public int maxTrainBytes() {
        return fabric.express ? Math.min(fabric.settings.vlBufferBytes() / 2, LONGEST_TRAIN_BYTES) : 0;
    }

    @Override
    public PortCounters counters() {
        return fabric.counters(port);
    }

    @Override
    public void attach(Endpoint device) {
        this.device = device;
    }

    @Override
    public void send(Packet packet, int input) {
        launch(admit(packet, input));
    }

    /** A frame that will wait behind others until its time anyway can join them now, and needs no event. */
    @Override
    public void sendAt(Packet packet, int input, long readyPs) {
        int frame = admit(packet, input);
        boolean dueNow = fabric.express && readyPs == fabric.loop.nowPs();
        if (transmitter.earlyFrames == 0
                && (dueNow || (!isMine(fabric.frames.dlid(frame)) && transmitter.isHeldUntil(frame, readyPs)))) {
            launch(frame);
        } else {
            transmitter.expect(frame, readyPs);
        }
    }

    @Override
    public void freeBuffer(Packet packet, long atPs) {
        fabric.credits.free(packet, atPs);
    }

    /** Sends a frame that is whole at the port. */
    void launch(int frame) {
        if (isMine(fabric.frames.dlid(frame))) {
            loopBack(frame);
        } else {
            transmitter.accept(frame, fabric.loop.nowPs());
        }
    }

    /** A frame has started to leave, or was discarded. */
    void sent(int frame, long donePs) {
        Frames frames = fabric.frames;
        Endpoint sender = Objects.requireNonNull(device);
        Packet end = frames.contents.unreliableEnd(frame);
        if (end != null) {
            sender.unreliableSent(end.sourceQp, donePs);
        }
        sender.sent(frames.input(frame), frames.wireBytes(frame), donePs);
    }

    /** A frame's tail has arrived. */
    void receive(int frame) {
        // One without a creditor crossed no cable, and leaves the loop-back path.
        if (fabric.frames.creditor(frame) == Packet.NO_CREDITOR) {
            sent(frame, fabric.loop.nowPs());
        }
        Packet packet = fabric.frames.release(frame);
        if (!isMine(packet.dlid) && !packet.isMulticast()) {
            fabric.drop(packet, DropCause.NO_ROUTE, node);
        } else if (packet.pkey != recentPkey && !admits(packet)) {
            fabric.drop(packet, DropCause.WRONG_KEY, node);
        } else if (device == null) {
            fabric.drop(packet, DropCause.NO_QP, node);
        } else {
            fabric.counters.delivered(
                    packet.opcode == Opcode.ACKNOWLEDGE || packet.opcode == Opcode.CNP, packet.count());
            fabric.loop.trace().record(Trace.Kind.DELIVERY, node, packet.destinationQp, packet.slid, packet.psn);
            if (fabric.lossWatch != null) {
                fabric.lossWatch.arrived(packet);
            }
            deliver(packet, device);
        }
    }

    private void deliver(Packet packet, Endpoint receiver) {
        Train train = packet.train();
        if (train == null || receiver.takesTrains()) {
            receiver.receive(packet);
            return;
        }
        for (int i = 0; i < train.build(); i++) {
            receiver.receive(train.car(i));
        }
        train.clear();
        freeBuffer(packet, fabric.loop.nowPs());
        fabric.packets.recycle(packet);
    }

    /** Reads its first field and its last, which may lie in two cache lines. */
    int readAhead() {
        return node + (device == null ? 0 : 1);
    }

    int readAheadDevice() {
        return node + (device == null ? 0 : device.readAhead());
    }

    int readAheadSendQueue() {
        return device == null ? 0 : device.readAheadSendQueue();
    }

    int readAheadReceiver() {
        return device == null ? 0 : device.readAheadReceiver();
    }

    private int admit(Packet packet, int input) {
        packet.slid = lid;
        return fabric.frames.admit(packet, input);
    }

    private boolean isMine(int dlid) {
        return (dlid & lmcMask) == lid;
    }

    /** Whether the port is in a packet's partition. */
    private boolean admits(Packet packet) {
        List<Integer> table = pkeys();
        for (int i = 0; i < table.size(); i++) {
            if (packet.matchesPkey(table.get(i))) {
                recentPkey = packet.pkey;
                return true;
            }
        }
        return false;
    }

    /** The loop-back path runs at the port's rate, but needs no credits. */
    private void loopBack(int frame) {
        long byteRate = ByteRate.ofBitsPerSecond(port.rate().dataBitsPerSecond());
        long lengthPs = ByteRate.picos(byteRate, fabric.frames.wireBytes(frame));
        fabric.counters.list(transmitter);
        loopbackPs += lengthPs;
        loopFreeAtPs = Math.max(loopFreeAtPs, fabric.loop.nowPs()) + lengthPs;
        fabric.deliveries.schedule(loopFreeAtPs, frame, port.index());
    }
}
