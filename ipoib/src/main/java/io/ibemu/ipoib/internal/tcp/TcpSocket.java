package io.ibemu.ipoib.internal.tcp;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.ipoib.internal.ip.Endpoints;
import io.ibemu.ipoib.internal.ip.IpStack;
import io.ibemu.ipoib.internal.ip.Socket;
import io.ibemu.ipoib.internal.ip.SocketCosts;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.Tcp;
import io.ibemu.ipoib.kapi.net.TcpConnection;
import io.ibemu.ipoib.kapi.net.TcpSettings;

/** One end of a connection. It hands each segment to its handshake or to its two halves, and gives them turns on its core. */
final class TcpSocket extends Socket {
    private enum Step {
        RESET,
        HANDSHAKE,
        ACKNOWLEDGE,
        PROBE,
        READ,
        RECEIVE,
        SEND
    }

    final TcpSettings settings;
    final TcpConnection.Options options;
    final SocketCosts costs;
    final EventLoop loop;
    final long transmitPs;
    final Program program;
    final Segments segments;
    final TcpSender sender;
    final TcpReceiver receiver;

    long timeouts;

    private final Handshake handshake;
    private Step step = Step.RECEIVE;
    private int waitingSegments;
    private boolean resetDue;
    private boolean probeDue;

    /** Data has just come. The sender goes next, so that a busy peer cannot starve it. */
    private boolean sendersTurn;

    /**
     * A socket that waits for a SYN, until it is told to {@link #connect()}.
     *
     * @param callBytes the most that one read or write moves
     */
    TcpSocket(TcpConnection.End end, Endpoints endpoints, int callBytes, Program program) {
        super(
                IpStack.of(end.net()),
                end.cpu(),
                endpoints,
                program.paysForCalls() ? Priority.WORK_QUEUE : Priority.THREAD);
        this.program = program;
        settings = end.settings();
        options = end.options();
        costs = stack.costs();
        loop = stack.loop();
        transmitPs = stack.net().costs().transmitPs();
        segments = new Segments(end, endpoints, channel);
        sender = new TcpSender(this, callBytes);
        receiver = new TcpReceiver(this, callBytes);
        handshake = new Handshake(this);
    }

    IpStack stack() {
        return stack;
    }

    /** The cost of moving some bytes of a read or a write, which is less unless they begin it. */
    long callPs(boolean begins, long bytes, boolean sending) {
        if (program.paysForCalls()) {
            return 0;
        }
        return (begins ? costs.systemCallPs : 0) + (options.skipsCopy() ? 0 : stack.copyPs(bytes, sending));
    }

    String timeoutMessage() {
        return "the connection from " + stack.net().where() + " to " + Ipv4.format(endpoints.remoteAddress())
                + " timed out; 'ibemu check' tells whether there is a path";
    }

    int waitingSegments() {
        return waitingSegments;
    }

    void connect() {
        handshake.connect();
        wake();
    }

    /** Sends a sequence number that the peer has had, which it answers with an ACK. */
    void probe() {
        probeDue = true;
        wake();
    }

    /** Drops all that is unsent, tells the peer so, and closes. */
    void reset() {
        if (isClosed()) {
            return;
        }
        if (handshake.hasHeard()) {
            resetDue = true;
            wake();
        } else {
            fail(Program.Failure.RESET);
        }
    }

    /** Counts a time-out, and gives up if it is one too many. */
    boolean survivesTimeout(int retries, int maxRetries) {
        timeouts++;
        stack.counters().timeouts++;
        if (retries > maxRetries) {
            fail(Program.Failure.TIMED_OUT);
            return false;
        }
        program.stalled();
        return true;
    }

    @Override
    public void close() {
        super.close();
        handshake.close();
        sender.close();
        receiver.close();
    }

    /** Open to this package, whose {@link TcpPorts} passes on the first segments. */
    @Override
    protected void accept(NetBuffer segment) {
        waitingSegments += Tcp.segments(segment);
        super.accept(segment);
    }

    @Override
    protected long price() {
        if (resetDue) {
            return hasRoom(1) ? priceEmptySegment(Step.RESET) : NO_WORK;
        }
        if (receiver.isAckDue()) {
            return priceEmptySegment(Step.ACKNOWLEDGE);
        }
        if (handshake.isAnswerDue()) {
            return priceEmptySegment(Step.HANDSHAKE);
        }
        if (probeDue) {
            return priceEmptySegment(Step.PROBE);
        }
        if (receiver.isWorthReading(inbox.isEmpty())) {
            step = Step.READ;
            return receiver.priceRead();
        }
        long sendPs = inbox.isEmpty() || sendersTurn ? priceSending() : NO_WORK;
        if (sendPs != NO_WORK || inbox.isEmpty()) {
            return sendPs;
        }
        step = Step.RECEIVE;
        return Tcp.dataBytes(inbox.getFirst()) > 0 ? costs.receivePs : costs.receiveAckPs;
    }

    @Override
    protected void work() {
        if (resetDue && step != Step.RESET) {
            return;
        }
        switch (step) {
            case RESET -> {
                receiver.transmit(Tcp.RESET | Tcp.ACK, sender.sent(), 0);
                fail(Program.Failure.RESET);
            }
            case HANDSHAKE -> handshake.send();
            case ACKNOWLEDGE -> receiver.acknowledge();
            case PROBE -> {
                probeDue = false;
                receiver.transmit(Tcp.ACK, sender.acknowledged() - 1, 0);
            }
            case READ -> receiver.read();
            case RECEIVE -> {
                NetBuffer segment = inbox.removeFirst();
                waitingSegments -= Tcp.segments(segment);
                sendersTurn = Tcp.dataBytes(segment) > 0;
                take(segment);
                stack.buffers().free(segment);
            }
            case SEND -> {
                sendersTurn = false;
                sender.work();
            }
        }
    }

    private long priceEmptySegment(Step chosen) {
        step = chosen;
        return costs.sendAckPs + transmitPs;
    }

    private long priceSending() {
        if (!handshake.isDone()) {
            return handshake.isDue() && hasRoom(1) ? priceEmptySegment(Step.HANDSHAKE) : NO_WORK;
        }
        step = Step.SEND;
        return sender.price();
    }

    private void take(NetBuffer segment) {
        if (Tcp.has(segment, Tcp.RESET)) {
            takeReset(segment);
            return;
        }
        if (!handshake.isDone()) {
            handshake.take(segment);
        }
        if (!handshake.isDone()) {
            return;
        }
        if (!Tcp.has(segment, Tcp.ACK)) {
            // A SYN, from a peer that has forgotten the connection. It answers this ACK with a reset (RFC 5961).
            receiver.acknowledgeNow();
        } else if (!Tcp.has(segment, Tcp.SYN) && sender.couldExplain(segment)) {
            receiver.take(segment);
            sender.take(segment);
        }
    }

    private void takeReset(NetBuffer reset) {
        if (!handshake.hasHeard()) {
            if (segments.acknowledgesSyn(reset)) {
                fail(Program.Failure.REFUSED);
            }
        } else if (receiver.expects(reset)) {
            fail(Program.Failure.RESET);
        }
    }

    /** What has come in order stays the program's. */
    private void fail(Program.Failure failure) {
        close();
        while (receiver.isWorthReading(true)) {
            receiver.read();
        }
        program.failed(failure);
    }
}
