package io.ibemu.verbs.internal.hca;

import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.verbs.kapi.provider.PacketSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The order in which the QPs of one VL get to send a packet. The adapter keeps a few in strict rotation. Any others wait, and
 * each place that falls free goes to one of them at random. So all get equal shares, but only a few get them evenly spaced.
 */
final class Turns {
    private final int places;
    private final Supplier<RandomStream> lots;
    private @Nullable PacketSource head;
    private @Nullable PacketSource tail;
    private int placed;

    /** Made when the places first run out. */
    private @Nullable Crowd crowd;

    private record Crowd(ArrayList<PacketSource> waiting, RandomStream lots) {
        PacketSource draw() {
            int last = waiting.size() - 1;
            Collections.swap(waiting, lots.nextInt(last + 1), last);
            return waiting.remove(last);
        }
    }

    Turns(int places, Supplier<RandomStream> lots) {
        this.places = places;
        this.lots = lots;
    }

    /** The source whose turn is next, if any has packets. */
    @Nullable
    PacketSource peek() {
        return head;
    }

    void add(PacketSource source) {
        source.queued = true;
        if (placed < places) {
            place(source);
            return;
        }
        if (crowd == null) {
            crowd = new Crowd(new ArrayList<>(), lots.get());
        }
        crowd.waiting.add(source);
    }

    /** Takes the source that {@link #peek} shows. */
    PacketSource take() {
        PacketSource source = Objects.requireNonNull(head);
        head = source.nextQueued;
        source.queued = false;
        placed--;
        if (crowd != null && !crowd.waiting.isEmpty()) {
            place(crowd.draw());
        }
        return source;
    }

    private void place(PacketSource source) {
        source.nextQueued = null;
        if (head == null) {
            head = source;
        } else {
            Objects.requireNonNull(tail).nextQueued = source;
        }
        tail = source;
        placed++;
    }
}
