package io.ibemu.ipoib.internal.tcp;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.Tcp;

/** The half of a socket that takes data. Every segment that leaves says what it has, and how much more it has room for. */
final class TcpReceiver {
    /** Linux's least delay of an ACK. */
    private static final long DELAYED_ACK_PS = 40 * Time.MILLISECOND;

    /** At the start, and after a silence, so many segments are each acknowledged at once. */
    private static final int QUICK_ACKS = 16;

    private final TcpSocket socket;
    private final Segments segments;
    private final int bufferBytes;
    private final int readBytes;
    private final ReceivedRanges received = new ReceivedRanges();
    private final Timer delayedAck;

    private long read;
    private long latest;

    /** The position of the peer's FIN. */
    private long end = Long.MAX_VALUE;

    /** Where the window that was last offered ends. */
    private long offeredUntil;

    private boolean ackDue;
    private int unacknowledgedSegments;
    private int quickAcks = QUICK_ACKS;
    private long lastDataPs;

    TcpReceiver(TcpSocket socket, int readBytes) {
        this.socket = socket;
        this.readBytes = readBytes;
        segments = socket.segments;
        bufferBytes = socket.settings.windowBytes();
        delayedAck = new Timer(socket.loop, this::acknowledgeNow);
    }

    void close() {
        delayedAck.release();
    }

    boolean isAckDue() {
        return ackDue;
    }

    void acknowledgeNow() {
        ackDue = true;
        socket.wake();
    }

    /** The program has read. As in Linux, the peer hears of it if a window that was small has doubled. */
    void roomMade() {
        long offeredBytes = offeredUntil - received.next();
        int leastBytes = Math.min(bufferBytes / 2, segments.ownSegmentBytes());
        if (received.next() <= end && windowBytes() >= Math.max(leastBytes, 2 * offeredBytes)) {
            acknowledgeNow();
        }
    }

    /** Whether any byte at or past a position has come. */
    boolean hasDataFrom(long position) {
        return Math.min(received.highest(), end) > position;
    }

    /** Whether a segment begins within the window. */
    boolean expects(NetBuffer segment) {
        long ahead = segments.position(segment, received.next()) - received.next();
        return ahead >= 0 && ahead <= bufferBytes;
    }

    /** @param idle whether no segment waits that could make the read longer */
    boolean isWorthReading(boolean idle) {
        long readable = received.next() - read;
        return readable >= Math.min(readBytes, bufferBytes / 2) || (readable > 0 && idle);
    }

    long priceRead() {
        return socket.callPs(true, Math.min(dataEnd() - read, readBytes), false);
    }

    void read() {
        if (read == end) {
            read++;
            socket.program.inputEnded();
        } else {
            int bytes = (int) Math.min(dataEnd() - read, readBytes);
            read += bytes;
            socket.program.received(bytes);
        }
    }

    /** A selective ACK names the stretch around the latest segment. The writer remembers earlier ones. */
    void acknowledge() {
        boolean selective = latest > received.next();
        int headerBytes = selective ? Tcp.LONG_HEADER_BYTES : Tcp.HEADER_BYTES;
        NetBuffer ack = segments.create(headerBytes, Tcp.ACK, socket.sender.sent(), received.next(), 0);
        if (selective) {
            Tcp.sack(
                    ack,
                    segments.peerSequence(received.startOfStretch(latest)),
                    segments.peerSequence(received.firstMissing(latest)));
        }
        ackDue = false;
        transmit(ack);
    }

    /** Sends the program's data, as one segment or as a large send, or an empty segment. It stands in for a delayed ACK. */
    void transmit(int flags, long position, int dataBytes) {
        NetBuffer segment = segments.create(Tcp.HEADER_BYTES, flags, position, received.next(), dataBytes);
        int segmentBytes = socket.sender.segmentBytes();
        segment.segmentBytes = dataBytes > segmentBytes ? segmentBytes : 0;
        socket.program.fill(segment, position);
        transmit(segment);
    }

    void take(NetBuffer segment) {
        long from = segments.position(segment, received.next());
        if (from <= received.next() && unacknowledgedSegments == 0) {
            segments.echo = Tcp.timestamp(segment);
        }
        if (Tcp.length(segment) == 0) {
            ackDue |= from < received.next();
        } else if (from + Tcp.dataBytes(segment) > received.next() + windowBytes()) {
            ackDue = true;
        } else {
            takeData(segment, from);
        }
    }

    private void takeData(NetBuffer segment, long from) {
        boolean ordinary = from == received.next() && !received.hasGap();
        long nowPs = socket.loop.nowPs();
        if (nowPs - lastDataPs >= socket.settings.minRtoPs()) {
            quickAcks = QUICK_ACKS;
        }
        lastDataPs = nowPs;
        latest = from;
        if (Tcp.has(segment, Tcp.FIN)) {
            end = from + Tcp.dataBytes(segment);
        }
        socket.program.store(segment, from);
        received.add(from, from + Tcp.length(segment));
        unacknowledgedSegments += Tcp.segments(segment);
        if (unacknowledgedSegments >= 2 || !ordinary || quickAcks > 0 || Tcp.has(segment, Tcp.PUSH)) {
            quickAcks = Math.max(0, quickAcks - 1);
            ackDue = true;
        } else {
            delayedAck.setAfter(DELAYED_ACK_PS);
        }
    }

    private void transmit(NetBuffer segment) {
        offeredUntil = received.next() + segments.transmit(segment, windowBytes());
        unacknowledgedSegments = 0;
        delayedAck.cancel();
    }

    /** The end of the bytes that have come in order. */
    private long dataEnd() {
        return Math.min(received.next(), end);
    }

    private int windowBytes() {
        return bufferBytes - socket.program.unreadBytes(dataEnd());
    }
}
