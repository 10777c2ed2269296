package io.ibemu.hfi1.internal.psm;

import io.ibemu.hfi1.internal.user.UserProcess;
import io.ibemu.hfi1.kapi.psm.PsmClient;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that a rank has to send by one rail, and its dealings with acknowledgements. */
final class Outbox {
    /** PSM2's flow credits. Its senders pause after so many packets, which ends a receiver's pass. */
    private static final int PASS_PACKETS = 64;

    final PioSender pio;
    final SdmaSender sdma;
    long naks;

    private final PsmClient client;
    private final LossWatch watch;
    private final Consumer<Burst> onSent;
    private final Consumer<Burst> burstAcknowledged = this::acknowledged;
    /** Bursts that the driver was the last to be done with, until the rank looks. */
    private final ArrayDeque<Burst> finished = new ArrayDeque<>(0);

    private final ArrayDeque<Flow> owingAcks = new ArrayDeque<>(0);
    private int takenInPass;
    private @Nullable Burst spare;

    Outbox(PsmClient client, UserProcess process, Consumer<Burst> onSent) {
        this.client = client;
        this.onSent = onSent;
        watch = new LossWatch(client, process.hfi().machine().loop(), this::probe);
        pio = new PioSender(client, process, watch, onSent);
        sdma = new SdmaSender(client, process, watch, this::read);
    }

    Burst add(Flow flow, Header.Kind kind, int messageId, int operand, int offset, int bytes) {
        Burst burst = spare != null ? spare : new Burst();
        spare = burst.next;
        burst.kind = kind;
        burst.messageId = messageId;
        burst.operand = operand;
        burst.offset = offset;
        burst.bytes = bytes;
        burst.windowFlow = 0;
        burst.acknowledged = false;
        burst.keepsCopy = false;
        burst.completesSend = kind == Header.Kind.EAGER || kind == Header.Kind.WINDOW || kind == Header.Kind.CLEARED;
        flow.add(burst, senderOf(flow).mostBytes());
        senderOf(flow).schedule(flow);
        return burst;
    }

    /** Does what reliability asks for a packet that has come. Returns whether it is the next of its flow, and so news. */
    boolean admit(Header header, Flow flow) {
        Header.Kind kind = header.kind();
        int psn = header.packet.psn;
        if (header.isAnswer()) {
            takeAnswer(flow, psn, kind == Header.Kind.NAK);
            return false;
        }
        boolean lacks = flow.lacksBefore(psn);
        boolean isNewLoss = lacks && flow.refuse(header.generation());
        if (kind == Header.Kind.PROBE) {
            pio.notify(lacks ? Header.Kind.NAK : Header.Kind.ACK, flow);
            return false;
        }
        if (isNewLoss) {
            pio.notify(Header.Kind.NAK, flow);
        } else if (header.packet.ackRequest && !flow.owesAck) {
            flow.owesAck = true;
            owingAcks.add(flow);
        }
        return flow.accept(psn);
    }

    /** The peer has all of a window. */
    void complete(Flow window) {
        window.acknowledge(window.endPsn(), burstAcknowledged);
    }

    /** A flow gets one acknowledgement for all that a pass over the receive queue took from it. */
    void packetTaken(boolean wasLast) {
        if (wasLast || ++takenInPass == PASS_PACKETS) {
            takenInPass = 0;
            while (!owingAcks.isEmpty()) {
                owingAcks.element().owesAck = false;
                pio.notify(Header.Kind.ACK, owingAcks.remove());
            }
        }
    }

    /** Whether a pass has yet to end, and to acknowledge what it took. */
    boolean owesAcks() {
        return !owingAcks.isEmpty();
    }

    boolean hasFinished() {
        return !finished.isEmpty();
    }

    void endFinished() {
        end(finished.remove());
    }

    private void takeAnswer(Flow flow, int psn, boolean lost) {
        flow.acknowledge(psn, burstAcknowledged);
        if (lost) {
            naks++;
            flow.goBack();
            sdma.drain(flow);
        }
        watch.answered(flow);
        senderOf(flow).schedule(flow);
    }

    private void acknowledged(Burst burst) {
        burst.acknowledged = true;
        if (burst.requests == 0) {
            end(burst);
        }
    }

    private void read(Burst burst) {
        if (--burst.requests == 0 && burst.acknowledged) {
            finished.add(burst);
            client.wake();
        }
    }

    /** Packets come from the sender's own buffer, which is therefore free only when both the peer and the driver say so. */
    private void end(Burst burst) {
        if (burst.completesSend) {
            onSent.accept(burst);
        }
        burst.next = spare;
        spare = burst;
    }

    private void probe(Flow flow) {
        pio.notify(Header.Kind.PROBE, flow);
        client.wake();
    }

    private FlowSender senderOf(Flow flow) {
        return flow.number == Flow.PIO || !flow.link.rail.hasSdma ? pio : sdma;
    }
}
