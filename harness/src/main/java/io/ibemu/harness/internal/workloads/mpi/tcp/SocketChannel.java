package io.ibemu.harness.internal.workloads.mpi.tcp;

import io.ibemu.harness.internal.workloads.ip.Station;
import io.ibemu.harness.internal.workloads.mpi.rank.Channel;
import io.ibemu.harness.internal.workloads.mpi.rank.Message;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;
import io.ibemu.harness.internal.workloads.mpi.rank.Steadiness;
import io.ibemu.ipoib.kapi.net.PolledSocket;
import io.ibemu.ipoib.kapi.net.TcpConnection;
import io.ibemu.ipoib.kapi.net.TcpSettings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One rank's protocols over its sockets. A frame is written by the call that makes it, as far as its socket has room. The
 * rest, and all reading, waits for progress, in which the sockets that are ready take turns. A send is done once its data
 * is in the socket, unless the library confirms a rendezvous.
 */
final class SocketChannel implements Channel {
    /** Below the wait before a tail-loss probe, so that a rank that computes draws none. */
    private static final long LONGEST_SLICE_PS = TcpSettings.PROBE_MARGIN_PS / 4;

    final Rank rank;
    final Station station;
    final TcpConnection.End end;

    /** The one that it listens on. */
    final int port;

    private final TcpTransport transport;
    private final Protocol protocol;
    private final Int2ObjectHashMap<Link> linksByPeer = new Int2ObjectHashMap<>();
    private final List<Link> links = new ArrayList<>(0);

    /** Links that the thread writes to before it does anything else; and those that progress will look at. */
    private final ArrayDeque<Link> urgent = new ArrayDeque<>(0);

    private final ArrayDeque<Link> listed = new ArrayDeque<>(0);

    /** How many more of the listed links the last poll has found. */
    private int polled;

    /** The system call in progress. */
    private @Nullable Link current;

    private boolean reads;
    private int callBytes;

    SocketChannel(TcpTransport transport, Rank rank, Station station, Protocol protocol) {
        this.transport = transport;
        this.rank = rank;
        this.station = station;
        this.protocol = protocol;
        end = new TcpConnection.End(
                station.net(), rank.cpu(), station.tcp(), new TcpConnection.Options(0, 0, true, false));
        port = station.net().nextPort();
    }

    @Override
    public long sendPs(Message message) {
        return protocol.framePs();
    }

    @Override
    public void send(Message message) {
        Link link = linksByPeer.get(message.destination());
        if (link == null) {
            link = transport.connect(this, message.destination());
        }
        if (message.isData() && !link.hasFlow) {
            link.hasFlow = true;
            transport.declareFlow(this, link.far().channel());
        }
        submit(link, protocol.isEager(message) ? Frame.EAGER : Frame.ANNOUNCE, message);
    }

    /** An eager message has been read into the library's buffer. */
    @Override
    public long matchedPs(Message message) {
        return isEager(message) ? rank.costs().copyPs(message.bytes()) : protocol.framePs();
    }

    @Override
    public void matched(Message message) {
        if (isEager(message)) {
            rank.received(message);
        } else {
            submit(Objects.requireNonNull(linksByPeer.get(message.source())), Frame.READY, message);
        }
    }

    @Override
    public boolean blocksThread() {
        return !urgent.isEmpty();
    }

    @Override
    public boolean hasWork() {
        return !urgent.isEmpty() || !listed.isEmpty();
    }

    @Override
    public long beginProgress() {
        if (!urgent.isEmpty()) {
            return beginCall(urgent.getFirst(), false);
        }
        long pollPs = polled == 0 ? protocol.pollPs() : 0;
        polled = (polled == 0 ? listed.size() : polled) - 1;
        Link link = listed.removeFirst();
        link.isListed = false;
        return pollPs + beginCall(link, link.readableBytes() > 0);
    }

    @Override
    public void finishProgress() {
        Link link = Objects.requireNonNull(current);
        if (callBytes > 0 && reads) {
            link.read(callBytes);
        } else if (callBytes > 0) {
            link.write(callBytes);
        }
        if (link == urgent.peekFirst() && link.writableBytes() == 0) {
            urgent.removeFirst();
        }
        if (link != urgent.peekFirst()) {
            link.ready();
        }
    }

    @Override
    public long longestSlicePs() {
        return LONGEST_SLICE_PS;
    }

    @Override
    public Steadiness watch() {
        return new LossWatch(this);
    }

    void add(Link link) {
        linksByPeer.put(link.far().channel().rank.number(), link);
        links.add(link);
    }

    /** The sum of a count over its sockets. */
    long count(ToLongFunction<PolledSocket> counter) {
        long sum = 0;
        for (Link link : links) {
            sum += counter.applyAsLong(link.socket());
        }
        return sum;
    }

    void close() {
        links.forEach(link -> link.socket().close());
    }

    void list(Link link) {
        link.isListed = true;
        listed.addLast(link);
        rank.wake();
    }

    /** The length of a frame that this rank writes. */
    long bytesOf(long frame) {
        return protocol.bytes(frame, rank.job());
    }

    void written(long frame) {
        if (Frame.of(frame) == Frame.EAGER || (Frame.of(frame) == Frame.DATA && !protocol.confirms())) {
            rank.sent(messageOf(frame));
        }
    }

    void read(Link link, long frame) {
        switch (Frame.of(frame)) {
            case HELLO -> {}
            case EAGER, ANNOUNCE -> rank.arrived(messageOf(frame));
            case READY -> submit(link, Frame.DATA, messageOf(frame));
            case DATA -> {
                if (link.far().channel().protocol.confirms()) {
                    submit(link, Frame.FINISHED, messageOf(frame));
                }
                rank.received(messageOf(frame));
            }
            case FINISHED -> rank.sent(messageOf(frame));
        }
    }

    private void submit(Link link, Frame frame, Message message) {
        link.add(frame.word(message.id()));
        if (link.writableBytes() > 0) {
            urgent.addLast(link);
        }
    }

    private long beginCall(Link link, boolean reading) {
        current = link;
        reads = reading;
        callBytes = reading ? link.readableBytes() : link.writableBytes();
        if (callBytes == 0) {
            return 0;
        }
        return reading
                ? link.socket().chargeRead(callBytes) + (callBytes == link.unreadBytes() ? protocol.framePs() : 0)
                : link.socket().chargeWrite(callBytes);
    }

    private Message messageOf(long frame) {
        return rank.job().message(Frame.messageId(frame));
    }

    /** The sender's limit decides, and the header tells the receiver. */
    private boolean isEager(Message message) {
        return transport.channel(message.source()).protocol.isEager(message);
    }
}
