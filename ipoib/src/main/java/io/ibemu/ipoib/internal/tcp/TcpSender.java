package io.ibemu.ipoib.internal.tcp;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.ipoib.internal.ip.Endpoints;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.Tcp;
import io.ibemu.ipoib.kapi.net.TcpConnection;
import org.jspecify.annotations.Nullable;

/**
 * The end that connects and writes. Selective ACKs drive its fast recovery. It waits for room in its interface's queue
 * instead of overflowing it.
 */
final class TcpSender extends TcpSocket {
    /** A gap is a loss once data more than this many segments past its start has arrived. */
    private static final int REORDERING_SEGMENTS = 3;

    /** Linux's defaults for {@code tcp_syn_retries} and {@code tcp_retries2}. */
    private static final int SYN_RETRIES = 6;

    private static final int DATA_RETRIES = 15;

    /** A long write is copied in pieces of this size, and segments leave between them. */
    private static final int COPY_BYTES = 64 << 10;

    private enum Step {
        RECEIVE,
        HANDSHAKE,
        WRITE,
        SEND
    }

    private enum Phase {
        CONNECTING,
        /** The SYN was answered, and the answer is not yet acknowledged. */
        CONFIRMING,
        OPEN,
        FAST_RECOVERY,
        /** After a time-out, sending again all that is missing. */
        LOSS
    }

    final CongestionWindow window;

    private final int writeBytes;
    private final TcpConnection.User user;
    private final RetransmissionTimeout timeout;
    private final Scoreboard board = new Scoreboard();
    private final Timer timer;
    private final @Nullable Pacer pacer;
    private Step step = Step.RECEIVE;
    private Phase phase = Phase.CONNECTING;

    /** What the program has to write, and how much of it is in the socket. */
    private long offered;

    private long copied;

    /** Where the write in progress ends, and how much of it the present slice copies. */
    private long writeEnd;

    private int copyBytes;

    /** Recovery ends when this is acknowledged. */
    private long recoveryEnd;

    private long roundEnd;

    /** The window grows only for data that was sent while it was in use. */
    private long windowUsedUntil;

    private int maxSegmentBytes;
    private int peerWindowBytes;
    private int peerWindowShift;
    private int retries;
    private long lastSendPs;

    /** One segment is due whatever the window says: one of the handshake, or the fast retransmission. */
    private boolean due = true;

    long resentSegments;
    long timeouts;

    TcpSender(TcpConnection.End end, Endpoints endpoints, int writeBytes, TcpConnection.User user) {
        super(end, endpoints);
        this.writeBytes = writeBytes;
        this.user = user;
        window = new CongestionWindow(settings);
        timeout = new RetransmissionTimeout(settings.minRtoPs());
        timer = new Timer(stack.loop(), this::timedOut);
        pacer = options.pacingBitsPerSecond() == 0
                ? null
                : new Pacer(stack.loop(), options.pacingBitsPerSecond(), this::wake);
    }

    void offer(long bytes) {
        offered += bytes;
        wake();
    }

    @Override
    public void close() {
        super.close();
        timer.release();
    }

    @Override
    protected long price() {
        if (!inbox.isEmpty()) {
            step = Step.RECEIVE;
            return costs.receiveAckPs;
        }
        if (phase == Phase.CONNECTING || phase == Phase.CONFIRMING) {
            step = Step.HANDSHAKE;
            return due && hasRoom(1) ? costs.sendAckPs + transmitPs : NO_WORK;
        }
        boolean pushing = options.noDelay() && copied == writeEnd && sendableBytes() > 0;
        if (!due && !pushing && copied < offered && copied - board.sent() < segmentBytes()) {
            step = Step.WRITE;
            boolean newCall = copied == writeEnd;
            copyBytes =
                    (int) Math.min(COPY_BYTES, newCall ? Math.min(writeBytes, offered - copied) : writeEnd - copied);
            return (newCall ? costs.systemCallPs : 0) + copyPs(copyBytes);
        }
        step = Step.SEND;
        boolean ready = sendableBytes() > 0 && (pacer == null || pacer.allows()) && hasRoom(1);
        return ready ? costs.sendPs + transmitPs : NO_WORK;
    }

    @Override
    protected void work() {
        switch (step) {
            case RECEIVE -> {
                NetBuffer segment = inbox.removeFirst();
                receive(segment);
                stack.buffers().free(segment);
            }
            case HANDSHAKE -> shakeHands();
            case WRITE -> {
                writeEnd = copied == writeEnd ? Math.min(offered, copied + writeBytes) : writeEnd;
                copied += copyBytes;
            }
            case SEND -> send();
        }
    }

    /** At most half the peer's window, so that two segments, and so an ACK, always fit. */
    private int segmentBytes() {
        return Math.min(maxSegmentBytes, peerWindowBytes / 2);
    }

    /** The length of the next segment, or 0 if there is none or a window forbids it. */
    private int sendableBytes() {
        long from = board.nextToSend();
        int bytes = (int) Math.min(Math.min(segmentBytes(), copied - from), board.sendableBytes(from));
        boolean allowed = from + bytes - board.acknowledged() <= peerWindowBytes
                && (due || board.flightBytes() + bytes <= windowBytes());
        return allowed ? bytes : 0;
    }

    long windowBytes() {
        return (long) window.segments() * segmentBytes();
    }

    private void shakeHands() {
        due = false;
        if (phase == Phase.CONNECTING) {
            transmitSyn(Tcp.SYN);
            timer.setAfter(timeout.picos());
        } else {
            transmit(newSegment(Tcp.HEADER_BYTES, Tcp.ACK, 0, 0, 0));
            phase = Phase.OPEN;
            user.connected();
        }
    }

    private void send() {
        int bytes = sendableBytes();
        // A socket on another core may have taken the room meanwhile.
        if (bytes == 0 || !hasRoom(1)) {
            return;
        }
        long from = board.nextToSend();
        if (from < board.sent()) {
            resentSegments++;
            stack.counters().retransmittedSegments++;
        } else if (from == board.acknowledged() && nowPs() - lastSendPs > timeout.picos()) {
            window.idled((nowPs() - lastSendPs) / timeout.picos());
        }
        transmit(newSegment(Tcp.HEADER_BYTES, from + bytes == offered ? Tcp.ACK | Tcp.PUSH : Tcp.ACK, from, 0, bytes));
        board.sent(from, bytes);
        if (pacer != null) {
            pacer.sent(bytes);
        }
        due = false;
        lastSendPs = nowPs();
        if (from == board.acknowledged() || !timer.isSet()) {
            timer.setAfter(timeout.picos());
        }
        long flightBytes = board.flightBytes();
        if ((window.inSlowStart() ? 2 * flightBytes : flightBytes + segmentBytes()) > windowBytes()) {
            windowUsedUntil = board.sent();
        }
    }

    private void receive(NetBuffer segment) {
        if (Tcp.has(segment, Tcp.SYN)) {
            if (phase == Phase.CONNECTING) {
                takeSyn(segment);
                maxSegmentBytes = Math.min(ownSegmentBytes(), Tcp.offeredSegmentBytes(segment));
                peerWindowShift = Tcp.offeredWindowShift(segment);
                peerWindowBytes = Tcp.windowBytes(segment, peerWindowShift);
                measure(segment);
                timer.cancel();
                phase = Phase.CONFIRMING;
                due = true;
            }
            return;
        }
        echo = Tcp.timestamp(segment);
        peerWindowBytes = Tcp.windowBytes(segment, peerWindowShift);
        long known = board.acknowledged();
        if (Tcp.hasSack(segment)) {
            board.arrived(ownPosition(Tcp.sackStart(segment), known), ownPosition(Tcp.sackEnd(segment), known));
        }
        board.arrived(0, ownPosition(Tcp.acknowledgement(segment), known));
        if (board.acknowledged() > known) {
            advanced(known, segment);
        }
        if (phase == Phase.OPEN && board.bytesPastFirstGap() > (long) REORDERING_SEGMENTS * segmentBytes()) {
            phase = Phase.FAST_RECOVERY;
            recoveryEnd = board.sent();
            due = true;
            window.reduce();
        }
        if (phase == Phase.FAST_RECOVERY || phase == Phase.LOSS) {
            board.markGapsLost();
        }
    }

    private void measure(NetBuffer segment) {
        long rttPs = (timestamp() - Tcp.echo(segment)) * Time.MICROSECOND;
        timeout.sample(rttPs);
        window.sample(rttPs);
        retries = 0;
    }

    private void advanced(long from, NetBuffer ack) {
        long to = board.acknowledged();
        if (to > roundEnd) {
            roundEnd = board.sent();
            window.newRound();
        }
        measure(ack);
        if (phase != Phase.FAST_RECOVERY && from < windowUsedUntil) {
            window.grow((double) (to - from) / segmentBytes(), nowPs());
        }
        if (to >= recoveryEnd) {
            phase = Phase.OPEN;
        }
        if (to == board.sent()) {
            timer.cancel();
        } else {
            timer.setAfter(timeout.picos());
        }
    }

    private void timedOut() {
        timeouts++;
        stack.counters().timeouts++;
        if (++retries > (phase == Phase.CONNECTING ? SYN_RETRIES : DATA_RETRIES)) {
            user.failed("the connection from " + stack.net().where() + " to " + Ipv4.format(endpoints.remoteAddress())
                    + " timed out; 'ibemu check' tells whether there is a path");
            return;
        }
        timeout.backOff();
        due = phase == Phase.CONNECTING;
        if (phase != Phase.CONNECTING) {
            if (phase == Phase.OPEN) {
                window.reduce();
            }
            window.collapse();
            phase = Phase.LOSS;
            recoveryEnd = board.sent();
            board.markAllLost();
        }
        wake();
    }
}
