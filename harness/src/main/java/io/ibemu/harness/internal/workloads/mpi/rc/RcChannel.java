package io.ibemu.harness.internal.workloads.mpi.rc;

import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.workloads.mpi.rank.Channel;
import io.ibemu.harness.internal.workloads.mpi.rank.Message;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.kapi.device.IbCq;
import io.ibemu.verbs.kapi.device.IbPd;
import io.ibemu.verbs.kapi.device.IbSrq;
import io.ibemu.verbs.kapi.device.VerbsCosts;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Locale;
import org.agrona.collections.Int2ObjectHashMap;

/**
 * One rank's QPs, which share a receive queue and a CQ.
 *
 * <p>An eager message is one send, inline or from a copy, and is copied out by the receiver. In a rendezvous the sender
 * announces the message, the receiver reads it by RDMA once it has matched, and then says that it has finished.
 *
 * <p>A post is known by one word, its message's id and its kind, which travels as immediate data.
 */
final class RcChannel implements Channel {
    private static final int EAGER = 0;
    private static final int ANNOUNCE = 1;
    private static final int READ = 2;
    private static final int FINISHED = 3;
    private static final int KIND_BITS = 2;
    private static final int KIND_MASK = (1 << KIND_BITS) - 1;

    /** A tag; and a tag with the request, address, length and key of a rendezvous. */
    private static final int EAGER_HEADER_BYTES = 8;

    private static final int RENDEZVOUS_HEADER_BYTES = 40;
    private static final int SEND_DEPTH = 96;
    private static final int SIGNAL_EVERY = 32;

    /** Signalled requests in flight on all QPs together, so that the CQ cannot overrun. */
    private static final int MAX_SIGNALLED = 1024;

    private static final int POLL_BATCH = 16;

    private record Constants(long postPs, int eagerBytes, long rendezvousPs, int receiveDepth) {
        static Constants of(DeviceProfile profile) {
            return new Constants(
                    profile.picos("mpi.post"),
                    profile.count("mpi.eager_bytes", 0, 1 << 30),
                    profile.picos("mpi.rendezvous"),
                    profile.count("mpi.receive_depth", 1, 1 << 16));
        }
    }

    private final RcTransport transport;
    private final Rank rank;
    private final Constants constants;
    private final VerbsCosts verbs;
    private final IbPd pd;
    private final MemoryRegion memory;
    private final IbCq cq;
    private final IbSrq receives;
    private final SendRequest request = new SendRequest();
    private final ReceiveRequest receive = new ReceiveRequest();
    private final Completion[] batch = new Completion[POLL_BATCH];
    private final Int2ObjectHashMap<Connection> connections = new Int2ObjectHashMap<>();
    private final ArrayDeque<Connection> backlogged = new ArrayDeque<>(0);
    private int signalled;
    private int polled;

    RcChannel(RcTransport transport, Rank rank) {
        this.transport = transport;
        this.rank = rank;
        constants = rank.device().profile().constants(Constants.class, Constants::of);
        verbs = rank.device().costs();
        pd = rank.device().allocateProtectionDomain();
        memory = pd.registerLengthOnly(Integer.MAX_VALUE);
        cq = rank.device().createCompletionQueue(constants.receiveDepth() + MAX_SIGNALLED);
        cq.onEvent(rank::wake);
        cq.arm(false);
        receives = pd.createSharedReceiveQueue(constants.receiveDepth());
        receive.into(0, memory, 0, Integer.MAX_VALUE);
        Arrays.setAll(batch, i -> new Completion());
    }

    Connection newConnection(int peer) {
        if (connections.isEmpty()) {
            for (int i = 0; i < constants.receiveDepth(); i++) {
                receives.postReceive(receive);
            }
        }
        Connection connection =
                new Connection(peer, pd.createQueuePair(QueuePair.Type.RC, cq, SEND_DEPTH, cq, receives));
        connections.put(peer, connection);
        return connection;
    }

    @Override
    public long sendPs(Message message) {
        return isEager(message)
                ? postPs(EAGER_HEADER_BYTES + message.bytes())
                : constants.rendezvousPs() + postPs(RENDEZVOUS_HEADER_BYTES);
    }

    @Override
    public void send(Message message) {
        submit(message.destination(), message, isEager(message) ? EAGER : ANNOUNCE);
    }

    @Override
    public long matchedPs(Message message) {
        return isEager(message) ? rank.costs().copyPs(message.bytes()) : constants.rendezvousPs() + constants.postPs();
    }

    @Override
    public void matched(Message message) {
        if (isEager(message)) {
            rank.received(message);
        } else {
            submit(message.source(), message, READ);
        }
    }

    @Override
    public boolean hasWork() {
        return cq.size() > 0 || (!backlogged.isEmpty() && signalled < MAX_SIGNALLED) || cq.arm(false);
    }

    /** A post from the backlog was paid for when it was first tried. */
    @Override
    public long beginProgress() {
        polled = cq.poll(batch, batch.length);
        long costPs = polled * verbs.pollPs();
        for (int i = 0; i < polled; i++) {
            if (batch[i].operation == Operation.RECEIVE) {
                costPs += verbs.postReceivePs();
            } else if (batch[i].operation == Operation.RDMA_READ) {
                costPs += postPs(RENDEZVOUS_HEADER_BYTES);
            }
        }
        return costPs;
    }

    @Override
    public void finishProgress() {
        for (int i = 0; i < polled && !rank.job().hasEnded(); i++) {
            Completion completion = batch[i];
            if (completion.status != Status.SUCCESS) {
                fail(completion);
            } else if (completion.operation == Operation.RECEIVE) {
                takeReceive(completion.immediate);
            } else {
                takeSend(connection((int) (completion.id >>> Integer.SIZE)), (int) completion.id);
            }
        }
        while (!backlogged.isEmpty() && signalled < MAX_SIGNALLED) {
            drain(backlogged.remove());
        }
    }

    /** A send's bytes are copied into its work request if they fit, and otherwise into a registered buffer. */
    private long postPs(int bytes) {
        return constants.postPs()
                + (bytes <= verbs.maxInlineBytes()
                        ? verbs.inlineCopyPs(bytes)
                        : rank.costs().copyPs(bytes));
    }

    private void takeReceive(int word) {
        receives.postReceive(receive);
        if ((word & KIND_MASK) == FINISHED) {
            rank.sent(messageOf(word));
        } else {
            rank.arrived(messageOf(word));
        }
    }

    private void takeSend(Connection connection, int word) {
        signalled--;
        list(connection);
        if ((word & KIND_MASK) == READ) {
            submit(connection.peer, messageOf(word), FINISHED);
            rank.received(messageOf(word));
        }
    }

    private void submit(int peer, Message message, int kind) {
        Connection connection = connection(peer);
        int word = message.id() << KIND_BITS | kind;
        if (connection.hasBacklog() || !hasRoom(connection)) {
            connection.backlog().addInt(word);
            list(connection);
        } else {
            post(connection, word);
        }
    }

    private void drain(Connection connection) {
        connection.listed = false;
        while (connection.hasBacklog() && hasRoom(connection)) {
            post(connection, connection.backlog().pollInt());
        }
        list(connection);
    }

    /** A full QP is listed later, by its next completion. */
    private void list(Connection connection) {
        if (!connection.listed && connection.hasBacklog() && connection.qp.sendRoom() > 0) {
            connection.listed = true;
            backlogged.add(connection);
        }
    }

    private boolean hasRoom(Connection connection) {
        return signalled < MAX_SIGNALLED && connection.qp.sendRoom() > 0;
    }

    private void post(Connection connection, int word) {
        Message message = messageOf(word);
        int kind = word & KIND_MASK;
        long id = (long) connection.peer << Integer.SIZE | word;
        if (kind == READ) {
            MemoryRegion source = transport.channel(connection.peer).memory;
            request.read(id, memory, 0, message.bytes()).remote(source.address(), source.rkey());
        } else {
            request.send(id, memory, 0, kind == EAGER ? EAGER_HEADER_BYTES + message.bytes() : RENDEZVOUS_HEADER_BYTES);
        }
        request.inline = kind != READ;
        request.hasImmediate = kind != READ;
        request.immediate = word;
        request.signalled = kind == READ || ++connection.unsignalled == SIGNAL_EVERY;
        if (request.signalled) {
            connection.unsignalled = 0;
            signalled++;
        }
        connection.qp.postSend(request);
        if (kind == EAGER) {
            rank.sent(message);
        }
    }

    private Connection connection(int peer) {
        Connection connection = connections.get(peer);
        return connection != null ? connection : transport.connect(rank.number(), peer);
    }

    private Message messageOf(int word) {
        return rank.job().message(word >>> KIND_BITS);
    }

    /** The sender's limit decides, and the header tells the receiver. */
    private boolean isEager(Message message) {
        return message.bytes() <= transport.channel(message.source()).constants.eagerBytes();
    }

    private void fail(Completion completion) {
        String status = completion.status.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        rank.job()
                .fail("a work request of rank " + rank.number() + " on "
                        + rank.device().name() + " ended with '" + status + "' at "
                        + Quantities.formatPicos((double) rank.job().nowPs()));
    }
}
