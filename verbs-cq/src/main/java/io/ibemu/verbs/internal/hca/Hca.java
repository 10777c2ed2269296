package io.ibemu.verbs.internal.hca;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.kapi.device.Initiators;
import io.ibemu.verbs.kapi.device.RequestFormat;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.provider.Adapter;
import io.ibemu.verbs.kapi.provider.PacketSource;
import io.ibemu.verbs.kapi.provider.Pcie;
import io.ibemu.verbs.kapi.provider.Provider;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What an HCA's ports share: its PCIe link, and the engines that process packets in each direction. */
public final class Hca implements Adapter, Instrumented {
    /** An HCA's constants. */
    static final class Constants {

        /** The send engine's time for a work request. */
        final long messagePs;

        /** The same for one that turns a DC initiator to another destination. */
        final long connectPs;

        /** The least idle time between two messages of one QP. */
        final long messageGapPs;

        /** Either engine's time for a packet. */
        final long packetPs;

        /** Packets with more payload than this take {@code slowPacketPs} instead. */
        final int slowAboveBytes;

        final long slowPacketPs;

        /** The time for a CQ's event, of which it makes one at a time. */
        final long eventPs;

        final long sendLatencyPs;
        final long receiveLatencyPs;
        final int scatterAboveBytes;

        /** The further latency of a payload above {@code scatterAboveBytes}. */
        final long scatterPs;

        final int maxInlineBytes;
        final int qpsInRotation;

        Constants(DeviceProfile profile) {
            messagePs = profile.picos("adapter.message_time");
            connectPs = profile.picos("adapter.connect_time");
            messageGapPs = profile.picos("adapter.message_gap");
            packetPs = profile.picos("adapter.packet_time");
            slowAboveBytes = profile.count("adapter.slow_above_bytes", 0, Integer.MAX_VALUE);
            slowPacketPs = profile.picos("adapter.slow_packet_time");
            eventPs = profile.picos("adapter.event_time");
            sendLatencyPs = profile.picos("adapter.send_latency");
            receiveLatencyPs = profile.picos("adapter.receive_latency");
            scatterAboveBytes = profile.count("adapter.scatter_above_bytes", 0, Integer.MAX_VALUE);
            scatterPs = profile.picos("adapter.scatter_latency");
            qpsInRotation = profile.count("adapter.qps_in_rotation", 1, Integer.MAX_VALUE);
            maxInlineBytes = profile.count("adapter.max_inline_bytes", 0, 4096);
        }
    }

    /** What crosses PCIe with a message besides its payload: a work request one way, a completion the other. */
    private static final int DESCRIPTOR_BYTES = 64;

    private static final int DOORBELL_BYTES = 8;

    /** What precedes inline data in a work request. */
    private static final int INLINE_HEADER_BYTES = 20;

    /** A work request that points to its data. */
    private static final int POINTING_REQUEST_BYTES = 32;

    private final Slot slot;
    private final Constants constants;
    private final Pcie pcie;
    private final @Nullable Track sendTrack;
    private final @Nullable Track receiveTrack;
    private final @Nullable Track eventTrack;
    private @Nullable AtomicUnit atomics;
    private long sendEngineFreePs;
    private long receiveEngineFreePs;
    private long sendEngineBusyPs;
    private long receiveEngineBusyPs;
    private long connectsBusyPs;
    private long eventsFreePs;
    private long eventsBusyPs;
    private long slowPackets;

    public Hca(Slot slot) {
        this.slot = slot;
        DeviceProfile profile = slot.profile();

        constants = profile.constants(Constants.class, Constants::new);
        pcie = new Pcie(slot);
        sendTrack = slot.machine().track(() -> slot.name() + " send engine");
        receiveTrack = slot.machine().track(() -> slot.name() + " receive engine");
        eventTrack = slot.machine().track(() -> slot.name() + " event engine");
        slot.machine().register(this);
    }

    @Override
    public Provider open(EndPort end) {
        return new HcaPort(this, end);
    }

    @Override
    public Pcie pcie() {
        return pcie;
    }

    /** The random order of many QPs is a part of the host's noise. */
    Turns newTurns(Port port, int input) {
        Machine machine = slot.machine();
        int places = machine.jitter().spread() > 0 ? constants.qpsInRotation : Integer.MAX_VALUE;
        return new Turns(places, () -> machine.random("turns " + port.index() + " " + input));
    }

    /** Books the sending of a packet, and returns when it will be whole at the port. */
    long fetch(long nowPs, Packet packet, PacketSource source) {
        boolean response = packet.opcode.isResponse;
        boolean startsRequest = packet.opcode.first && !response;
        long startPs = Math.max(nowPs, sendEngineFreePs);
        long workPs = Math.max(packetPs(packet), startsRequest ? startRequest(source) : 0);
        sendEngineBusyPs += workPs;
        sendEngineFreePs = startPs + workPs;
        if (sendTrack != null) {
            show(sendTrack.with("dlid", packet.dlid), packet, startPs, sendEngineFreePs);
        }
        boolean readsMemory = packet.payloadBytes
                > (source.wasInline() ? Math.max(0, constants.maxInlineBytes - source.format.addressBytes()) : 0);
        long fetchedPs = packet.opcode == Opcode.ATOMIC_ACKNOWLEDGE
                ? atomics().execute(startPs, packet)
                : startsRequest
                        ? fetchRequest(nowPs, startPs, packet.payloadBytes, readsMemory, source.format)
                        : pcie.toDevice(startPs, packet.payloadBytes);
        if (readsMemory) {
            pcie.requestRead(nowPs, packet.payloadBytes);
        }
        return Math.max(sendEngineFreePs, fetchedPs) + sendLatencyPs(!response, readsMemory);
    }

    /** Returns the send engine's time for a work request, which over DC may first have to connect an initiator. */
    private long startRequest(PacketSource source) {
        Initiators initiators = source.format.initiators();
        if (initiators == null || initiators.isConnected(source.initiator)) {
            return constants.messagePs;
        }
        source.initiator = initiators.connect();
        long workPs = Math.max(constants.messagePs, constants.connectPs);
        connectsBusyPs += workPs;
        return workPs;
    }

    /**
     * Books a work request and its first payload. The core writes a request that needs no memory to the adapter itself, a
     * cache line in each TLP. The adapter reads any other, whether the core has pushed it or only rung a doorbell.
     */
    private long fetchRequest(long nowPs, long startPs, int payloadBytes, boolean readsMemory, RequestFormat format) {
        int bytes = format.addressBytes() + (readsMemory ? POINTING_REQUEST_BYTES : INLINE_HEADER_BYTES + payloadBytes);
        int lines = (bytes + DESCRIPTOR_BYTES - 1) / DESCRIPTOR_BYTES;
        long handedPs = readsMemory && !format.pushed() ? pcie.toDevice(startPs, DOORBELL_BYTES) : push(startPs, lines);
        if (!readsMemory) {
            return handedPs;
        }
        pcie.requestRead(nowPs, lines * DESCRIPTOR_BYTES);
        pcie.toDevice(startPs, lines * DESCRIPTOR_BYTES);
        return pcie.toDevice(startPs, payloadBytes);
    }

    private long push(long startPs, int lines) {
        for (int line = 1; line < lines; line++) {
            pcie.toDevice(startPs, DESCRIPTOR_BYTES);
        }
        return pcie.toDevice(startPs, DESCRIPTOR_BYTES);
    }

    int readAhead() {
        return (int) sendEngineFreePs + constants.maxInlineBytes + pcie.readAhead();
    }

    long sendLatencyPs(boolean afterDoorbell, boolean readsMemory) {
        return constants.sendLatencyPs
                + (afterDoorbell ? pcie.constants().latencyPs() : 0)
                + (readsMemory ? pcie.constants().readLatencyPs() : 0);
    }

    /** Books the storing of a packet, and returns when it will have left the port's buffer. */
    long store(long nowPs, Packet packet) {
        long startPs = Math.max(nowPs, receiveEngineFreePs);
        boolean atomic = packet.opcode.kind == Opcode.Kind.ATOMIC;
        long workPs = atomic ? Math.max(packetPs(packet), atomics().enginePs()) : packetPs(packet);
        receiveEngineBusyPs += workPs;
        receiveEngineFreePs = startPs + workPs;
        if (receiveTrack != null) {
            show(receiveTrack.with("slid", packet.slid), packet, startPs, receiveEngineFreePs);
        }
        if (atomic) {
            return atomics().lock(receiveEngineFreePs, packet);
        }
        boolean completes = packet.opcode.last
                && (packet.opcode.kind == Opcode.Kind.SEND || packet.opcode.kind == Opcode.Kind.DATAGRAM);
        if (completes && packet.payloadBytes > constants.scatterAboveBytes) {
            // The payload does not fit in its completion, so the adapter reads the receive request and writes it apart.
            pcie.requestRead(startPs, DESCRIPTOR_BYTES);
            pcie.toDevice(startPs, DESCRIPTOR_BYTES);
            pcie.toHost(startPs, packet.payloadBytes);
        }
        int bytes = completes ? DESCRIPTOR_BYTES : packet.payloadBytes;
        return bytes == 0 ? receiveEngineFreePs : Math.max(receiveEngineFreePs, pcie.toHost(startPs, bytes));
    }

    /** Books a CQ's event, and returns when it will interrupt a core. While it waits its turn, its CQ gathers more completions. */
    long interrupt(long nowPs) {
        eventsBusyPs += constants.eventPs;
        eventsFreePs = Math.max(nowPs, eventsFreePs) + constants.eventPs;
        pcie.interrupt(nowPs);
        if (eventTrack != null) {
            eventTrack.slice("CQ event", eventsFreePs - constants.eventPs, eventsFreePs);
        }
        return eventsFreePs;
    }

    /** From the end of {@link #store} until the packet takes effect. A read or an atomic waits for memory only as it is answered. */
    long receiveLatencyPs(Packet packet) {
        boolean fetches = packet.opcode == Opcode.READ_REQUEST || packet.opcode.kind == Opcode.Kind.ATOMIC;
        return constants.receiveLatencyPs
                + (packet.payloadBytes > constants.scatterAboveBytes ? constants.scatterPs : 0)
                + (fetches ? 0 : writeLatencyPs());
    }

    long messageGapPs() {
        return constants.messageGapPs;
    }

    long writeLatencyPs() {
        return pcie.constants().latencyPs();
    }

    private static void show(Track engine, Packet packet, long startPs, long endPs) {
        engine.with("to_qp", packet.destinationQp)
                .with("bytes", packet.payloadBytes)
                .slice(packet.opcode.name(), startPs, endPs);
    }

    private AtomicUnit atomics() {
        if (atomics == null) {
            atomics = new AtomicUnit(slot.profile(), pcie);
        }
        return atomics;
    }

    private long atomicsBusyPs() {
        return atomics == null ? 0 : atomics.longestBusyPs();
    }

    private long packetPs(Packet packet) {
        if (packet.payloadBytes <= constants.slowAboveBytes) {
            return constants.packetPs;
        }
        slowPackets++;
        return constants.slowPacketPs;
    }

    @Override
    public void counters(Consumer<Readings> out) {
        pcie.counters(out);
        out.accept(new Readings(Part.PACKET_ENGINE, slot.name())
                .of(slot.node())
                .with(Metric.ENGINE_BUSY, Math.max(sendEngineBusyPs, receiveEngineBusyPs))
                .with(Metric.CONNECTS_BUSY, connectsBusyPs)
                .with(Metric.EVENTS_BUSY, eventsBusyPs)
                .with(Metric.ATOMICS_BUSY, atomicsBusyPs())
                .with(Metric.SLOW_PACKETS, slowPackets)
                .with(Metric.SLOW_ABOVE, constants.slowAboveBytes)
                .with(Metric.SLOW_PACKETS_BUSY, slowPackets * constants.slowPacketPs));
    }

    @Override
    public long longestBusyPs() {
        long enginesPs = Math.max(eventsBusyPs, Math.max(sendEngineBusyPs, receiveEngineBusyPs));
        return Math.max(enginesPs, Math.max(pcie.longestBusyPs(), atomicsBusyPs()));
    }
}
