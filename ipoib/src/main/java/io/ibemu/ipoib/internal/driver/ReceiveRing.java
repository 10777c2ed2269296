package io.ibemu.ipoib.internal.driver;

import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.NetBuffers;
import io.ibemu.verbs.ReceiveRequest;
import java.util.Arrays;
import java.util.function.IntSupplier;
import java.util.function.Predicate;

/** The receives of the UD QP, or those that all connections share. It knows which slots the adapter has. */
final class ReceiveRing {
    private final ReceiveMemory memory;
    private final long idFlags;
    private final Predicate<ReceiveRequest> queue;
    private final IntSupplier unfilled;
    private final ReceiveRequest request = new ReceiveRequest();
    private final boolean[] posted;
    private int outstanding;

    /**
     * @param queue posts a receive
     * @param unfilled the receives that no packet has taken yet
     */
    ReceiveRing(
            ReceiveMemory memory, int entries, long idFlags, Predicate<ReceiveRequest> queue, IntSupplier unfilled) {
        this.memory = memory;
        this.idFlags = idFlags;
        this.queue = queue;
        this.unfilled = unfilled;
        posted = new boolean[entries];
    }

    int entries() {
        return posted.length;
    }

    /** Receives that were posted, and whose completions have not been handled. */
    int outstanding() {
        return outstanding;
    }

    int unfilled() {
        return unfilled.getAsInt();
    }

    int filled() {
        return entries() - unfilled();
    }

    void postAll() {
        for (int slot = 0; slot < posted.length; slot++) {
            post(slot);
        }
    }

    void post(int slot) {
        memory.scatter(request, idFlags | slot, slot);
        if (posted[slot] || !queue.test(request)) {
            throw new IllegalStateException("receive buffer " + slot + " was posted twice");
        }
        posted[slot] = true;
        outstanding++;
    }

    /** Takes a slot back from the adapter. */
    void reclaim(int slot) {
        if (!posted[slot]) {
            throw new IllegalStateException("receive buffer " + slot + " was freed twice");
        }
        posted[slot] = false;
        outstanding--;
    }

    NetBuffer packet(NetBuffers buffers, int slot, int receivedBytes) {
        return memory.take(buffers, slot, receivedBytes);
    }

    /** Takes all slots back, once their QP has been reset. */
    void abandon() {
        Arrays.fill(posted, false);
        outstanding = 0;
    }

    void close() {
        memory.close();
    }
}
