package io.ibemu.ipoib.internal.tcp;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.ipoib.internal.ip.Endpoints;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.Tcp;
import io.ibemu.ipoib.kapi.net.TcpConnection;

/** The end that accepts a connection. Its program reads all that comes, so the window that it offers never shrinks. */
final class TcpReceiver extends TcpSocket {
    /** Linux's least delay of an ACK. */
    private static final long DELAYED_ACK_PS = 40 * Time.MILLISECOND;

    /** At the start, and after a silence, so many segments are each acknowledged at once. */
    private static final int QUICK_ACKS = 16;

    private enum Step {
        ACKNOWLEDGE,
        READ,
        RECEIVE
    }

    private final int readBytes;
    private final TcpConnection.User user;
    private final ReceivedRanges received = new ReceivedRanges();
    private final Timer delayedAck;
    private Step step = Step.RECEIVE;
    private long read;
    private long latest;
    private boolean synDue;
    private boolean ackDue;
    private int unacknowledgedSegments;
    private int quickAcks = QUICK_ACKS;
    private long lastDataPs;

    TcpReceiver(TcpConnection.End end, Endpoints endpoints, int readBytes, TcpConnection.User user) {
        super(end, endpoints);
        this.readBytes = readBytes;
        this.user = user;
        delayedAck = new Timer(stack.loop(), () -> {
            ackDue = true;
            wake();
        });
    }

    int waitingSegments() {
        return inbox.size();
    }

    @Override
    public void close() {
        super.close();
        delayedAck.release();
    }

    @Override
    protected long price() {
        long readable = received.next() - read;
        if (synDue || ackDue) {
            step = Step.ACKNOWLEDGE;
            return costs.sendAckPs + transmitPs;
        }
        if (readable >= Math.min(readBytes, settings.windowBytes() / 2) || (readable > 0 && inbox.isEmpty())) {
            step = Step.READ;
            return costs.systemCallPs + copyPs(Math.min(readable, readBytes));
        }
        step = Step.RECEIVE;
        if (inbox.isEmpty()) {
            return NO_WORK;
        }
        return Tcp.dataBytes(inbox.getFirst()) > 0 ? costs.receivePs : costs.receiveAckPs;
    }

    @Override
    protected void work() {
        switch (step) {
            case ACKNOWLEDGE -> acknowledge();
            case READ -> {
                int bytes = (int) Math.min(received.next() - read, readBytes);
                read += bytes;
                user.received(bytes);
            }
            case RECEIVE -> {
                NetBuffer segment = inbox.removeFirst();
                if (Tcp.has(segment, Tcp.SYN)) {
                    takeSyn(segment);
                    synDue = true;
                } else if (Tcp.dataBytes(segment) > 0) {
                    takeData(segment);
                }
                stack.buffers().free(segment);
            }
        }
    }

    /** A selective ACK names the stretch around the latest segment. The writer remembers earlier ones. */
    private void acknowledge() {
        if (synDue) {
            synDue = false;
            transmitSyn(Tcp.SYN | Tcp.ACK);
            return;
        }
        boolean selective = latest > received.next();
        NetBuffer ack =
                newSegment(selective ? Tcp.LONG_HEADER_BYTES : Tcp.HEADER_BYTES, Tcp.ACK, 0, received.next(), 0);
        if (selective) {
            Tcp.sack(ack, peerSequence(received.startOfStretch(latest)), peerSequence(received.firstMissing(latest)));
        }
        transmit(ack);
        ackDue = false;
        unacknowledgedSegments = 0;
        delayedAck.cancel();
    }

    private void takeData(NetBuffer segment) {
        long from = position(segment, received.next());
        boolean ordinary = from == received.next() && !received.hasGap();
        if (from <= received.next() && unacknowledgedSegments == 0) {
            echo = Tcp.timestamp(segment);
        }
        if (nowPs() - lastDataPs >= settings.minRtoPs()) {
            quickAcks = QUICK_ACKS;
        }
        lastDataPs = nowPs();
        latest = from;
        received.add(from, from + Tcp.dataBytes(segment));
        if (++unacknowledgedSegments >= 2 || !ordinary || quickAcks > 0 || Tcp.has(segment, Tcp.PUSH)) {
            quickAcks = Math.max(0, quickAcks - 1);
            ackDue = true;
        } else {
            delayedAck.setAfter(DELAYED_ACK_PS);
        }
    }
}
