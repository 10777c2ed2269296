package io.ibemu.ipoib.internal.tcp;

import io.ibemu.core.kapi.event.Timer;
import io.ibemu.ipoib.internal.ip.Socket;
import io.ibemu.ipoib.internal.ip.SocketCosts;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.Tcp;
import org.jspecify.annotations.Nullable;

/**
 * The half of a socket that sends data. Selective ACKs drive its fast recovery. It waits for room in its interface's queue
 * instead of overflowing it.
 */
final class TcpSender {
    /** Without RACK, a gap is a loss once data more than this many segments past its start has arrived. */
    private static final int REORDERING_SEGMENTS = 3;

    /** Linux's default for {@code tcp_retries2}. */
    private static final int DATA_RETRIES = 15;

    /** A long write is copied in pieces of this size, and segments leave between them. */
    private static final int COPY_BYTES = 64 << 10;

    /** The data in a large send, which with its headers is one IP packet. */
    private static final int MAX_LARGE_SEND_BYTES = Ipv4.MAX_BYTES - Ipv4.HEADER_BYTES - Tcp.HEADER_BYTES;
    /** Linux's default for {@code tcp_tso_win_divisor}: a large send waits for ACKs until this part of a window is free. */
    private static final int WINDOW_DIVISOR = 3;

    private enum Phase {
        OPEN,
        FAST_RECOVERY,
        /** After a time-out, sending again all that is missing. */
        LOSS
    }

    final CongestionWindow window;
    final RetransmissionTimeout timeout;

    private final TcpSocket socket;
    private final Segments segments;
    private final int writeBytes;
    private final Scoreboard board = new Scoreboard();
    private final Timer timer;
    private final LossProbe lossProbe = new LossProbe();
    private final boolean largeSends;
    private final @Nullable Pacer pacer;
    private boolean writing;
    private Phase phase = Phase.OPEN;

    /** What the program has to write, and how much of it is in the socket. */
    private long offered;

    private long copied;

    /** Whether the last position on offer is a FIN. */
    private boolean finished;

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
    private int largestPeerWindowBytes;
    private int peerWindowShift;
    private int retries;
    private int probes;
    private long lastSendPs;

    /** The fast retransmission is due, whatever the congestion window says. */
    private boolean due;

    /** Whether the timer is set for a tail-loss probe, and not for a time-out. */
    private boolean awaitsLossProbe;

    private boolean lossProbeDue;
    long resentSegments;

    TcpSender(TcpSocket socket, int writeBytes) {
        this.socket = socket;
        this.writeBytes = writeBytes;
        segments = socket.segments;
        window = new CongestionWindow(socket.settings);
        timeout = new RetransmissionTimeout(socket.settings.minRtoPs());
        largeSends = socket.stack().net().settings().offloads().largeSend();
        timer = new Timer(socket.loop, this::timedOut);
        long pacingBitsPerSecond = socket.options.pacingBitsPerSecond();
        pacer = pacingBitsPerSecond == 0 ? null : new Pacer(socket.loop, pacingBitsPerSecond, socket::wake);
    }

    void offer(long bytes) {
        offered += bytes;
        socket.wake();
    }

    /** Puts a FIN after all that was offered. */
    void finish() {
        finished = true;
        offer(1);
    }

    long sent() {
        return board.sent();
    }

    long acknowledged() {
        return board.acknowledged();
    }

    void close() {
        timer.release();
    }

    /** Chooses between a write and a send, and returns its cost. */
    long price() {
        SocketCosts costs = socket.costs;
        if (lossProbeDue) {
            writing = false;
            return costs.sendPs + socket.transmitPs;
        }
        boolean pushing = socket.options.noDelay() && copied == writeEnd && sendableBytes() > 0;
        writing = !due && !pushing && copied < offered && copied - board.sent() < burstBytes();
        if (writing) {
            boolean newCall = copied == writeEnd;
            copyBytes =
                    (int) Math.min(COPY_BYTES, newCall ? Math.min(writeBytes, offered - copied) : writeEnd - copied);
            return socket.callPs(newCall, copyBytes, true);
        }
        if (board.acknowledged() == copied) {
            return Socket.NO_WORK;
        }
        if (sendableBytes() == 0) {
            // With nothing in flight, only the peer's window is in the way, and word of its opening may be lost.
            if (board.acknowledged() == board.sent() && !timer.isSet()) {
                timer.setAfter(timeout.picosAfter(probes));
            }
            return Socket.NO_WORK;
        }
        boolean ready = (pacer == null || pacer.allows()) && socket.hasRoom(1);
        return ready ? costs.sendPs + socket.transmitPs : Socket.NO_WORK;
    }

    void work() {
        if (writing) {
            writeEnd = copied == writeEnd ? Math.min(offered, copied + writeBytes) : writeEnd;
            copied += copyBytes;
        } else if (lossProbeDue) {
            sendLossProbe();
        } else {
            send();
        }
    }

    private long nowPs() {
        return socket.loop.nowPs();
    }

    /** At most half the peer's largest window, so that two segments, and so an ACK, always fit. */
    int segmentBytes() {
        return Math.min(maxSegmentBytes, Math.max(peerWindowBytes, largestPeerWindowBytes) / 2);
    }

    /** The most that leaves at once. With LSO that is up to half the congestion window, so that two are in flight. */
    private int burstBytes() {
        int segmentBytes = segmentBytes();
        return largeSends
                ? segmentBytes * Math.max(1, Math.min(MAX_LARGE_SEND_BYTES / segmentBytes, window.segments() / 2))
                : segmentBytes;
    }

    /** The length of the next send, or 0 if there is none or a window forbids it. What was lost goes a segment at a time. */
    private int sendableBytes() {
        long from = board.nextToSend();
        boolean again = from < board.sent();
        int segmentBytes = segmentBytes();
        int bytes =
                (int) Math.min(Math.min(again ? segmentBytes : burstBytes(), copied - from), board.sendableBytes(from));
        long roomBytes = Math.min(
                again ? bytes : peerRoomBytes(), Math.max(due ? segmentBytes : 0, windowBytes() - board.flightBytes()));
        if (bytes <= roomBytes) {
            return bytes;
        }
        boolean defers = phase == Phase.OPEN && WINDOW_DIVISOR * roomBytes < Math.min(peerWindowBytes, windowBytes());
        return defers || roomBytes < segmentBytes ? 0 : (int) (roomBytes / segmentBytes * segmentBytes);
    }

    private long peerRoomBytes() {
        return peerWindowBytes - (board.sent() - board.acknowledged());
    }

    long windowBytes() {
        return (long) window.segments() * segmentBytes();
    }

    private void send() {
        int bytes = sendableBytes();
        // A socket on another core may have taken the room meanwhile.
        if (bytes == 0 || !socket.hasRoom(1)) {
            return;
        }
        long from = board.nextToSend();
        if (from < board.sent()) {
            countResend();
        } else if (from == board.acknowledged() && nowPs() - lastSendPs > timeout.picos()) {
            window.idled((nowPs() - lastSendPs) / timeout.picos());
        }
        transmit(from, bytes);
        probes = 0;
        board.sent(from, bytes);
        if (pacer != null) {
            pacer.sent(bytes);
        }
        due = false;
        lastSendPs = nowPs();
        if (from == board.acknowledged() || !timer.isSet() || mayProbe()) {
            setTimer();
        }
        long flightBytes = board.flightBytes();
        if ((window.inSlowStart() ? 2 * flightBytes : flightBytes + burstBytes()) > windowBytes()) {
            windowUsedUntil = board.sent();
        }
    }

    /** It takes new data if the peer has room for that, whatever the congestion window says, and else the last segment. */
    private void sendLossProbe() {
        lossProbeDue = false;
        if (!mayProbe() || !socket.hasRoom(1)) {
            return;
        }
        int newBytes = (int) Math.min(segmentBytes(), copied - board.sent());
        boolean repeats = newBytes == 0 || newBytes > peerRoomBytes();
        if (repeats) {
            int bytes = (int) Math.min(segmentBytes(), board.sent() - board.acknowledged());
            countResend();
            transmit(board.sent() - bytes, bytes);
        } else {
            transmit(board.sent(), newBytes);
            board.sent(board.sent(), newBytes);
        }
        socket.stack().counters().lossProbes++;
        lossProbe.sent(board.sent(), repeats);
    }

    private void transmit(long from, int bytes) {
        if (from + bytes < offered) {
            socket.receiver.transmit(Tcp.ACK, from, bytes);
        } else if (finished) {
            socket.receiver.transmit(Tcp.ACK | Tcp.PUSH | Tcp.FIN, from, bytes - 1);
        } else {
            socket.receiver.transmit(Tcp.ACK | Tcp.PUSH, from, bytes);
        }
    }

    private void countResend() {
        resentSegments++;
        socket.stack().counters().retransmittedSegments++;
    }

    private boolean mayProbe() {
        return socket.settings.probesLosses()
                && phase == Phase.OPEN
                && !lossProbe.isOutstanding()
                && board.acknowledged() < board.sent();
    }

    private void setTimer() {
        lossProbeDue = false;
        awaitsLossProbe = mayProbe();
        timer.setAfter(awaitsLossProbe ? timeout.probePicos(board.flightBytes() <= segmentBytes()) : timeout.picos());
    }

    void takeSyn(NetBuffer syn) {
        maxSegmentBytes = Math.min(segments.ownSegmentBytes(), Tcp.offeredSegmentBytes(syn));
        peerWindowShift = Tcp.offeredWindowShift(syn);
        peerWindowBytes = Tcp.windowBytes(syn, peerWindowShift);
        largestPeerWindowBytes = peerWindowBytes >> peerWindowShift << peerWindowShift;
    }

    /** Whether a segment acknowledges only what was sent. Another belongs to an earlier connection. */
    boolean couldExplain(NetBuffer segment) {
        return segments.ownPosition(Tcp.acknowledgement(segment), board.acknowledged()) <= board.sent();
    }

    void take(NetBuffer segment) {
        long known = board.acknowledged();
        long acknowledged = segments.ownPosition(Tcp.acknowledgement(segment), known);
        if (acknowledged >= known) {
            peerWindowBytes = Tcp.windowBytes(segment, peerWindowShift);
            largestPeerWindowBytes = Math.max(largestPeerWindowBytes, peerWindowBytes);
        }
        if (lossProbe.hasMendedLoss(acknowledged, acknowledged == known && Tcp.length(segment) == 0)) {
            window.reduce();
        }
        if (known == board.sent()) {
            // A peer that answers probes may keep its window shut for ever.
            retries = 0;
            return;
        }
        if (Tcp.hasSack(segment)) {
            board.arrived(
                    segments.ownPosition(Tcp.sackStart(segment), known),
                    segments.ownPosition(Tcp.sackEnd(segment), known));
        }
        board.arrived(0, acknowledged);
        if (board.acknowledged() > known) {
            advanced(known, segment);
        }
        // RACK would wait a quarter of the least round trip, which is some microseconds, for a fabric that keeps order.
        long reorderingBytes = socket.settings.probesLosses() ? 0 : (long) REORDERING_SEGMENTS * segmentBytes();
        if (phase == Phase.OPEN && board.bytesPastFirstGap() > reorderingBytes) {
            lossProbe.forget();
            phase = Phase.FAST_RECOVERY;
            recoveryEnd = board.sent();
            due = true;
            window.reduce();
        }
        if (phase == Phase.FAST_RECOVERY || phase == Phase.LOSS) {
            board.markGapsLost();
        }
        // The gap may be on its way again already, and then nothing is owed that could hold the writer back.
        due &= board.nextToSend() < board.sent();
    }

    void measure(NetBuffer segment) {
        long rttPs = segments.roundTripPs(segment);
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
            awaitsLossProbe = false;
        } else {
            setTimer();
        }
        socket.program.acknowledged(to);
    }

    private void timedOut() {
        if (awaitsLossProbe) {
            awaitsLossProbe = false;
            lossProbeDue = true;
            timer.setAfter(timeout.picos());
            socket.wake();
            return;
        }
        if (!socket.survivesTimeout(++retries, DATA_RETRIES)) {
            return;
        }
        if (board.acknowledged() == board.sent()) {
            probes++;
            socket.probe();
            return;
        }
        timeout.backOff();
        lossProbe.forget();
        due = false;
        if (phase == Phase.OPEN) {
            window.reduce();
        }
        window.collapse();
        phase = Phase.LOSS;
        recoveryEnd = board.sent();
        board.markAllLost();
        socket.wake();
    }
}
