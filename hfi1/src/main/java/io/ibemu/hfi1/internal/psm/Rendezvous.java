package io.ibemu.hfi1.internal.psm;

import io.ibemu.hfi1.internal.queue.Fragments;
import java.util.Objects;
import java.util.function.IntFunction;
import org.agrona.collections.Int2IntHashMap;
import org.agrona.collections.IntArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * A rank's large messages. Those that it receives, it grants window by window, on each rail in turn, for as long as that
 * rail has a flow and TID entries to spare.
 */
final class Rendezvous {
    private final PsmConstants constants;
    private final IntFunction<Peer> peers;
    /** For each message that it sends or receives, the bytes that are yet to be done with. */
    private final Int2IntHashMap bytesLeft = new Int2IntHashMap(0);
    /** Matched messages that wait for their first grant, each as its number, its source, its bytes and its rail. */
    private final IntArrayQueue ungranted = new IntArrayQueue(Integer.MIN_VALUE);

    private int nextFlow = Flow.FIRST_WINDOW;

    // The message that is being granted.
    private int message;
    private int source;
    private int messageBytes;
    private int rail;
    private int windowBytes;

    // Its next window, unless the link is null.
    private @Nullable Link link;
    private int offset;
    private int bytes;

    Rendezvous(PsmConstants constants, IntFunction<Peer> peers) {
        this.constants = constants;
        this.peers = peers;
    }

    void announced(int sentMessage, int itsBytes) {
        bytesLeft.put(sentMessage, itsBytes);
    }

    void matched(int newMessage, int itsSource, int itsBytes, int itsRail) {
        bytesLeft.put(newMessage, itsBytes);
        ungranted.addInt(newMessage);
        ungranted.addInt(itsSource);
        ungranted.addInt(itsBytes);
        ungranted.addInt(itsRail);
        if (link == null) {
            planWindow();
        }
    }

    /** So many bytes of a message have gone, or come. Returns whether they were the last. */
    boolean countDown(int itsMessage, int doneBytes) {
        int left = bytesLeft.remove(itsMessage) - doneBytes;
        if (left > 0) {
            bytesLeft.put(itsMessage, left);
        }
        return left == 0;
    }

    boolean canGrant() {
        return link != null && link.rail.tids.hasRoom(link.addressOf(offset), bytes);
    }

    /** Registers the next window, and returns the CPU time until it can be granted. */
    long register() {
        Link way = Objects.requireNonNull(link);
        return constants.fixed().grantPs() + way.rail.tids.expect(way.addressOf(offset), bytes);
    }

    void grant() {
        Link way = Objects.requireNonNull(link);
        way.rail.windowsIn.open(way, source, nextFlow);
        way.send(false, Header.Kind.GRANT, message, bytes, offset, 0).windowFlow = nextFlow;
        nextFlow = Math.max(Flow.FIRST_WINDOW, nextFlow + 1);
        offset += bytes;
        planWindow();
    }

    /** The last two windows are evened out, and all but the last are whole pages. */
    private void planWindow() {
        if (offset == messageBytes && !takeNext()) {
            link = null;
            return;
        }
        link = peers.apply(source).link(rail);
        int most = Math.min(windowBytes, link.rail.tids.mostBytes());
        int left = messageBytes - offset;
        bytes = left <= most
                ? left
                : Math.max(1, Math.min(most, left / 2) / Fragments.PAGE_BYTES) * Fragments.PAGE_BYTES;
    }

    /** Windows shrink, in whole pages, until each rail has one. */
    private boolean takeNext() {
        if (ungranted.isEmpty()) {
            return false;
        }
        message = ungranted.pollInt();
        source = ungranted.pollInt();
        messageBytes = ungranted.pollInt();
        rail = ungranted.pollInt();
        offset = 0;
        long rails = rail < 0 ? peers.apply(source).links() : 1;
        long pages = (messageBytes - 1) / (rails * Fragments.PAGE_BYTES) + 1;
        windowBytes = (int) Math.min(constants.windowBytes(), pages * Fragments.PAGE_BYTES);
        return true;
    }
}
