package io.ibemu.harness.internal.workloads.mpi.rank;

import java.util.Objects;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * MPI's matching, in constant time: a message takes the oldest receive that fits it, and a receive the oldest message.
 * Both wait in queues keyed by source and tag. With wildcards a message fits four keys, and waits under each.
 */
final class Matcher {
    static final int NO_RECEIVE = -1;

    /** A link of a circular queue, which its map holds by the newest link. */
    private static final class Link {
        Link next = this;
        long order;
        int cookie;

        @Nullable
        Message message;
    }

    private final Long2ObjectHashMap<Link> receives = new Long2ObjectHashMap<>();
    private final Long2ObjectHashMap<Link> unexpected = new Long2ObjectHashMap<>();
    private final int rank;
    private final int keysPerMessage;
    private @Nullable Link spare;
    private long order;

    Matcher(int rank, boolean wildcards) {
        this.rank = rank;
        keysPerMessage = wildcards ? 4 : 1;
    }

    /** Returns the cookie of the receive that a message takes, or else keeps the message. */
    int arrive(Message message) {
        long oldestKey = 0;
        long oldestOrder = Long.MAX_VALUE;
        for (int i = 0; i < keysPerMessage; i++) {
            Link newest = receives.get(key(message, i));
            if (newest != null && newest.next.order < oldestOrder) {
                oldestOrder = newest.next.order;
                oldestKey = key(message, i);
            }
        }
        if (oldestOrder != Long.MAX_VALUE) {
            return removeOldest(receives, oldestKey).cookie;
        }
        message.unexpectedAs = ++order;
        for (int i = 0; i < keysPerMessage; i++) {
            append(unexpected, key(message, i)).message = message;
        }
        return NO_RECEIVE;
    }

    /** Returns the message that a receive takes, or else keeps the receive. */
    @Nullable
    Message post(int source, int tag, int cookie) {
        Link newest = unexpected.get(key(source, tag));
        if (newest == null) {
            order++;
            append(receives, key(source, tag)).cookie = cookie;
            return null;
        }
        Message message = Objects.requireNonNull(newest.next.message);
        message.unexpectedAs = -1;
        for (int i = 0; i < keysPerMessage; i++) {
            dropTaken(key(message, i));
        }
        return message;
    }

    /** A message that was taken under another key leaves this queue once it is the oldest. Its object may be in use again. */
    private void dropTaken(long key) {
        for (Link newest = unexpected.get(key); newest != null; newest = unexpected.get(key)) {
            Message oldest = Objects.requireNonNull(newest.next.message);
            if (oldest.unexpectedAs == newest.next.order && oldest.destination == rank) {
                return;
            }
            removeOldest(unexpected, key);
        }
    }

    private Link append(Long2ObjectHashMap<Link> queues, long key) {
        Link link = spare == null ? new Link() : spare;
        spare = link.next == link ? null : link.next;
        link.order = order;
        Link previous = queues.put(key, link);
        link.next = previous == null ? link : previous.next;
        if (previous != null) {
            previous.next = link;
        }
        return link;
    }

    /** The link that it returns is valid until the next append. */
    private Link removeOldest(Long2ObjectHashMap<Link> queues, long key) {
        Link newest = Objects.requireNonNull(queues.get(key));
        Link oldest = newest.next;
        if (oldest == newest) {
            queues.remove(key);
        } else {
            newest.next = oldest.next;
        }
        oldest.next = spare == null ? oldest : spare;
        spare = oldest;
        return oldest;
    }

    private static long key(Message message, int wildcardBits) {
        return key(
                (wildcardBits & 1) == 0 ? message.source : Rank.ANY, (wildcardBits & 2) == 0 ? message.tag : Rank.ANY);
    }

    private static long key(int source, int tag) {
        return (long) source << Integer.SIZE | Integer.toUnsignedLong(tag);
    }
}
