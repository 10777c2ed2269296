package io.ibemu.hfi1.internal.psm;

import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.hfi1.internal.config.ChipSize;
import io.ibemu.hfi1.internal.config.Costs;
import io.ibemu.hfi1.internal.driver.SendContext;
import io.ibemu.hfi1.internal.user.UserProcess;
import io.ibemu.hfi1.kapi.psm.PsmClient;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.function.Consumer;

/** Copies a rank's packets into its send buffer, one in each slice, as credits allow. Acknowledgements and probes go first. */
final class PioSender extends FlowSender {
    /** A message with a payload asks for an acknowledgement with its last packet. Besides, one packet in so many does. */
    private static final int ACK_EVERY_PACKETS = 16;

    private static final int HEADER_BYTES = Headers.LRH_BYTES + Headers.BTH_BYTES + Header.BYTES;

    private final SendContext context;
    private final Costs costs;
    private final Consumer<Burst> onSent;
    private final Header header = new Header(new PacketPool().take());
    private final ArrayDeque<Flow> noticeFlows = new ArrayDeque<>(0);
    private final ArrayDeque<Header.Kind> noticeKinds = new ArrayDeque<>(0);
    private final Runnable creditsReturned = this::resume;
    private boolean stalled;

    PioSender(PsmClient client, UserProcess process, LossWatch watch, Consumer<Burst> onSent) {
        super(client, watch);
        this.onSent = onSent;
        context = process.sendContext();
        costs = process.hfi().costs();
    }

    /** A packet takes at most half the buffer, so that one can be written while another leaves. */
    @Override
    int mostBytes() {
        return (context.capacity() / 2 - ChipSize.blocksOf(HEADER_BYTES)) * ChipSize.BLOCK_BYTES;
    }

    /** Sends an ACK, a NAK or a probe. */
    void notify(Header.Kind kind, Flow flow) {
        noticeKinds.add(kind);
        noticeFlows.add(flow);
    }

    @Override
    boolean isReady() {
        int blocks = stalled ? 0 : nextBlocks();
        if (blocks > context.credits()) {
            stalled = true;
            context.awaitCredits(blocks, creditsReturned);
        }
        return blocks > 0 && !stalled;
    }

    @Override
    long sendPs() {
        return costs.pioPs(nextBlocks());
    }

    /** Another process on the context may have taken the credits meanwhile. */
    @Override
    void send() {
        if (!isReady()) {
            return;
        }
        if (noticeFlows.isEmpty()) {
            sendData(Objects.requireNonNull(current()));
            return;
        }
        Header.Kind kind = noticeKinds.remove();
        Flow flow = noticeFlows.remove();
        header.start(kind, client.rank(), flow, kind == Header.Kind.PROBE ? flow.nextPsn() : flow.expectedPsn());
        context.send(header.packet);
    }

    private void sendData(Flow flow) {
        Burst burst = flow.unsent();
        boolean last = flow.packetsLeft() == 1;
        header.startNext(client.rank(), flow);
        header.packet.payloadBytes += nextBytes(flow);
        header.packet.ackRequest = (last && burst.bytes > 0) || (flow.nextPsn() + 1) % ACK_EVERY_PACKETS == 0;
        context.send(header.packet);
        advance(1);
        if (last && burst.completesSend && burst.keepsCopy) {
            burst.completesSend = false;
            onSent.accept(burst);
        }
    }

    /** 0 if there is nothing to send. */
    private int nextBlocks() {
        if (!noticeFlows.isEmpty()) {
            return ChipSize.blocksOf(HEADER_BYTES);
        }
        Flow flow = current();
        return flow == null ? 0 : ChipSize.blocksOf(HEADER_BYTES + nextBytes(flow));
    }

    private static int nextBytes(Flow flow) {
        return Math.min(flow.bytesLeft(), flow.fragmentBytes());
    }

    private void resume() {
        stalled = false;
        client.wake();
    }
}
