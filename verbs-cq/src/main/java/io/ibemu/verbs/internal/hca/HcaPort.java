package io.ibemu.verbs.internal.hca;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.core.kapi.packet.Stage;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.core.kapi.wire.Endpoint;
import io.ibemu.verbs.internal.transport.Syndrome;
import io.ibemu.verbs.kapi.provider.PacketSource;
import io.ibemu.verbs.kapi.provider.Provider;
import io.ibemu.verbs.kapi.provider.Transport;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One port of an HCA. Going out, the QPs of each VL take {@link Turns} by packet, and the port fetches only far enough ahead to
 * keep the link busy. Coming in, a packet holds its buffer, and so its credits, until PCIe has taken it.
 */
final class HcaPort implements Provider, Endpoint {
    /** The port's input for ACKs. Each VL's queue has one of the next. */
    private static final int ACK_INPUT = 0;

    /** Fetched ahead besides what covers the latency: one packet on each bus, one on the link and one waiting. */
    private static final int SPARE_PACKETS = 4;

    private final Hca hca;
    private final EventLoop loop;
    private final PacketPool packets;
    private final EndPort end;

    private final long fetchAheadBytes;

    /** Only on an express wire. */
    private final @Nullable Coupler coupler;

    private final Stage ackToLink = this::sendAck;
    private final Stage unreliableGone = this::completeUnreliable;
    private @Nullable Transport transport;
    private @Nullable PendingInterrupts interrupts;

    /** The queue last used, in a ring with those of the other VLs in use. */
    private SendQueue recentQueue;

    private long latestInMemoryPs;
    private long latestEffectPs;

    /** On an express wire, the latest ACK or NAK until it reaches the link. */
    private @Nullable Packet latestAck;

    HcaPort(Hca hca, EndPort end) {
        this.hca = hca;
        this.end = end;
        coupler = end.isExpress() ? new Coupler(end) : null;
        loop = end.loop();
        packets = end.packets();
        recentQueue = new SendQueue(end.vlOf(0) + 1);

        double bytesPerPs = end.port().rate().dataBitsPerSecond() / Byte.SIZE / Time.SECOND;
        fetchAheadBytes = (long) (hca.sendLatencyPs(true, true) * bytesPerPs)
                + (long) SPARE_PACKETS * end.port().mtuCapBytes();
    }

    @Override
    public EventLoop loop() {
        return loop;
    }

    @Override
    public PacketPool packets() {
        return packets;
    }

    @Override
    public void attach(Transport above) {
        transport = above;
        end.attach(this);
    }

    @Override
    public void schedule(PacketSource source) {
        if (!source.queued && source.hasPacket()) {
            SendQueue queue = queueOf(source.sl());
            queue.turns.add(source);
            queue.fetch();
        }
    }

    @Override
    public void acknowledge(Packet ack, int qpNumber) {
        if (latestAck != null && supersedes(ack, latestAck)) {
            latestAck.psn = ack.psn;
            latestAck.msn = ack.msn;
            packets.recycle(ack);
            return;
        }
        latestAck = coupler != null ? ack : null;
        ack.travel(loop, ackToLink, loop.nowPs() + hca.sendLatencyPs(false, false));
    }

    @Override
    public void interrupt(Signal arrived) {
        if (interrupts == null) {
            interrupts = new PendingInterrupts(loop);
        }
        interrupts.add(arrived, hca.interrupt(loop.nowPs()));
    }

    @Override
    public void sent(int input, int wireBytes, long donePs) {
        if (input != ACK_INPUT) {
            SendQueue queue = queueAt(input);
            queue.fetchedBytes -= wireBytes;
            queue.fetch();
        }
    }

    @Override
    public void unreliableSent(int qpNumber, long donePs) {
        Packet receipt = packets.take();
        receipt.sourceQp = qpNumber;
        receipt.travel(loop, unreliableGone, donePs + hca.writeLatencyPs());
    }

    /**
     * A packet takes effect once it is in memory. One from the middle of a message that asks for no ACK, and has no mark, has no effect to
     * wait for: it only keeps its place behind the earlier ones, and mostly needs no event.
     */
    @Override
    public void receive(Packet packet) {
        long storedPs = hca.store(loop.nowPs(), packet);
        end.freeBuffer(packet, storedPs);
        latestInMemoryPs = Math.max(latestInMemoryPs, storedPs + hca.receiveLatencyPs(packet));
        if (packet.ackRequest
                || packet.opcode.first
                || packet.opcode.last
                || packet.opcode.isResponse
                || packet.train() != null
                || packet.marks != 0) {
            latestEffectPs = latestInMemoryPs;
        }
        if (latestEffectPs < loop.nowPs()) {
            Objects.requireNonNull(transport).accept(packet);
        } else {
            packet.travel(loop, Objects.requireNonNull(transport), latestEffectPs);
        }
    }

    @Override
    public boolean takesTrains() {
        return true;
    }

    @Override
    public int readAhead() {
        return (int) fetchAheadBytes + recentQueue.input + hca.readAhead();
    }

    @Override
    public int readAheadSendQueue() {
        PacketSource next = recentQueue.turns.peek();
        return next == null ? 0 : next.readAhead();
    }

    @Override
    public int readAheadReceiver() {
        return transport == null ? 0 : transport.readAhead();
    }

    /** How long after its QP's latest packet one can be ready. An adapter may leave the link to others between a QP's messages. */
    private long spacingPs(Packet packet) {
        long gapPs = hca.messageGapPs();
        return gapPs == 0 || !packet.opcode.first
                ? 0
                : gapPs
                        + ByteRate.picos(
                                ByteRate.ofBitsPerSecond(end.port().rate().dataBitsPerSecond()), packet.wireBytes());
    }

    private static boolean supersedes(Packet later, Packet earlier) {
        return later.destinationQp == earlier.destinationQp
                && later.dlid == earlier.dlid
                && Syndrome.isAck(later)
                && Syndrome.isAck(earlier);
    }

    private void sendAck(Packet ack) {
        if (ack == latestAck) {
            latestAck = null;
        }
        end.send(ack, ACK_INPUT);
    }

    private void completeUnreliable(Packet receipt) {
        Objects.requireNonNull(transport).unreliableSent(receipt.sourceQp);
        packets.recycle(receipt);
    }

    private SendQueue queueOf(int sl) {
        return queueAt(end.vlOf(sl) + 1);
    }

    private SendQueue queueAt(int input) {
        SendQueue start = recentQueue;
        while (recentQueue.input != input) {
            if (recentQueue.next == start) {
                recentQueue.next = new SendQueue(input);
                recentQueue.next.next = start;
            }
            recentQueue = recentQueue.next;
        }
        return recentQueue;
    }

    /** The sources that have packets for one VL. */
    private final class SendQueue {
        private final int input;
        private SendQueue next = this;
        private final Turns turns;
        private long fetchedBytes;
        private boolean fetching;

        SendQueue(int input) {
            this.input = input;
            turns = hca.newTurns(end.port(), input);
        }

        void fetch() {
            if (fetching) {
                return;
            }
            fetching = true;
            while (turns.peek() != null && fetchedBytes < fetchAheadBytes) {
                PacketSource source = turns.take();
                Packet packet = coupler == null ? source.nextPacket() : coupler.next(source);
                if (packet != null) {
                    SendQueue queue = queueOf(packet.sl);
                    queue.fetchedBytes += packet.wireBytes();
                    source.latestReadyPs =
                            Math.max(source.latestReadyPs + spacingPs(packet), hca.fetch(loop.nowPs(), packet, source));
                    end.sendAt(packet, queue.input, source.latestReadyPs);
                }
                schedule(source);
            }
            fetching = false;
        }
    }
}
