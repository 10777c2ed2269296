package io.ibemu.harness.internal.workloads.mpi.rank;

import java.util.ArrayDeque;

/**
 * The channel between ranks of one host. A small message is copied into the receiver's queue and out again. The receiver
 * of a large one copies it straight from the sender's pages, and then tells the sender.
 */
final class SharedMemory implements Channel {
    private final Rank rank;
    private final MpiCosts costs;
    final int eagerBytes;
    private final ArrayDeque<Message> arrivals = new ArrayDeque<>(0);
    private final ArrayDeque<Message> taken = new ArrayDeque<>(0);

    SharedMemory(Rank rank, MpiCosts costs, int eagerBytes) {
        this.rank = rank;
        this.costs = costs;
        this.eagerBytes = eagerBytes == Transport.Home.FROM_PROFILE ? costs.sharedEagerBytes : eagerBytes;
    }

    @Override
    public long sendPs(Message message) {
        return isEager(message) ? costs.copyPs(message.bytes) : 0;
    }

    @Override
    public void send(Message message) {
        Rank receiver = rank.job().rank(message.destination);
        receiver.memory.arrivals.add(message);
        receiver.wake();
        if (isEager(message)) {
            rank.sent(message);
        }
    }

    @Override
    public long matchedPs(Message message) {
        return costs.copyPs(message.bytes) + (isEager(message) ? 0 : costs.sharedAttachPs);
    }

    @Override
    public void matched(Message message) {
        if (!isEager(message)) {
            Rank sender = rank.job().rank(message.source);
            sender.memory.taken.add(message);
            sender.wake();
        }
        rank.received(message);
    }

    @Override
    public boolean hasWork() {
        return !arrivals.isEmpty() || !taken.isEmpty();
    }

    @Override
    public long beginProgress() {
        return costs.sharedLinePs;
    }

    @Override
    public void finishProgress() {
        if (taken.isEmpty()) {
            rank.arrived(arrivals.remove());
        } else {
            rank.sent(taken.remove());
        }
    }

    /** The sender's limit decides. */
    private boolean isEager(Message message) {
        return message.bytes <= rank.job().rank(message.source).memory.eagerBytes;
    }
}
