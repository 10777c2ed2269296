package io.ibemu.verbs.internal.queue;

import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.ring.Ring;
import io.ibemu.core.kapi.ring.RingMemory;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.Segment;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.WorkRequest;
import io.ibemu.verbs.internal.memory.Region;
import io.ibemu.verbs.internal.memory.RegionTable;
import io.ibemu.verbs.internal.memory.ScatterList;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A send or a receive queue. The driver writes requests, and the device reads and releases them. A request's slot stays
 * taken for longer, as on hardware: until its completion has been polled, or it has been dropped without one.
 */
public final class WorkQueue {
    private static final AtomicLongFieldUpdater<WorkQueue> FREED =
            AtomicLongFieldUpdater.newUpdater(WorkQueue.class, "freedSlots");

    /** What a queue takes. Many queues share one. */
    public record Shape(RingMemory memory, int depth, int maxSegments, int maxInlineBytes) {}

    public final Shape shape;
    private final Ring ring;

    /** Made for the first request that needs it. */
    private volatile @Nullable Annex annex;

    private volatile long freedSlots;
    private @Nullable Track track;

    public WorkQueue(Shape shape) {
        this.shape = shape;
        ring = new Ring(shape.memory, Math.max(1, shape.depth), WorkEntry.BYTES);
    }

    /** Has a trace show its {@link #size()}. */
    public void showOn(@Nullable Track newTrack) {
        track = newTrack;
    }

    /** The requests that the device has not released. */
    public int size() {
        return ring.size();
    }

    /** Any thread: so many slots can be used again. */
    public void free(int slots) {
        FREED.addAndGet(this, slots);
    }

    /** Driver: how many more requests can be written. */
    public int room() {
        return shape.depth - (int) (ring.claimed() - freedSlots);
    }

    /** Driver: whether no slot is taken. */
    public boolean isIdle() {
        return room() == shape.depth;
    }

    /** Driver: writes a checked receive through a view of its own. The caller has made sure of {@link #room}. */
    public boolean write(ReceiveRequest request, int bytes, WorkEntry view) {
        int annexBytes = draftSegments(request);
        if (!claim(view, annexBytes)) {
            return false;
        }
        view.write(request, bytes);
        appendDraft(view, annexBytes);
        return true;
    }

    /** Driver: the same for a send. Inline data is copied from the regions. */
    public boolean write(SendRequest request, int bytes, boolean datagram, RegionTable regions, WorkEntry view) {
        int annexBytes = request.inline ? draftData(request, regions) : draftSegments(request);
        if (!claim(view, annexBytes)) {
            return false;
        }
        view.write(request, bytes, datagram);
        appendDraft(view, annexBytes);
        return true;
    }

    /** Driver: shows the device what has been written. */
    public void publish() {
        ring.publish();
        showSize();
    }

    /** The position of the oldest request. */
    public long head() {
        return ring.head();
    }

    /** The position after the newest one. */
    public long tail() {
        return ring.tail();
    }

    /** Device: points a view at a request. */
    public WorkEntry read(long position, WorkEntry view) {
        return view.read(ring, position);
    }

    /** Device: reads the list of a request that is not inline. */
    public ScatterList readSegments(WorkEntry request, ScatterList into) {
        into.clear();
        if (request.isAnnexed()) {
            annex().readSegments(request, into);
        } else {
            request.readOwnSegments(into);
        }
        return into;
    }

    /** Device: fills a packet's payload from an offset in inline data. */
    public void readInline(WorkEntry request, int offset, Packet packet) {
        if (request.isAnnexed()) {
            annex().read(request, offset, packet.reserveData(packet.payloadBytes), packet.payloadBytes);
        }
    }

    /** Device: a message has come, and found the queue empty. */
    public void missed() {
        if (track != null) {
            track.instant("no receive posted");
        }
    }

    /** Device: is done with the requests before a position. */
    public void releaseTo(long position) {
        Annex made = annex;
        if (made != null) {
            made.releaseFor(ring, position);
        }
        ring.releaseTo(position);
        showSize();
    }

    /** Gives its memory back, once neither side will use it again. */
    public void dispose() {
        ring.dispose();
        Annex made = annex;
        if (made != null) {
            made.dispose();
        }
    }

    private void showSize() {
        if (track != null) {
            track.counter("requests", ring.size());
        }
    }

    private boolean claim(WorkEntry view, int annexBytes) {
        return (annexBytes == 0 || annex().hasRoom(annexBytes)) && ring.claim(view);
    }

    private void appendDraft(WorkEntry view, int annexBytes) {
        if (annexBytes > 0) {
            annex().append(view, annexBytes);
        }
    }

    /** Returns the length of the draft, which is 0 if the entry can hold the list. */
    private int draftSegments(WorkRequest request) {
        int count = request.segmentCount();
        if (count <= WorkEntry.OWN_SEGMENTS) {
            return 0;
        }
        for (int i = 0; i < count; i++) {
            WorkEntry.writeSegment(annex().draft, i * WorkEntry.SEGMENT_BYTES, request.segment(i));
        }
        return count * WorkEntry.SEGMENT_BYTES;
    }

    /** Returns the length of the draft, which is 0 if the data is only a length. */
    private int draftData(SendRequest request, RegionTable regions) {
        int bytes = 0;
        boolean real = false;
        for (int i = 0, count = request.segmentCount(); i < count; i++) {
            Segment segment = request.segment(i);
            Region region = regions.at(segment.address, segment.bytes);
            if (region == null && segment.bytes > 0) {
                throw new VerbsException(
                        VerbsException.Errno.EINVAL, "inline segment " + i + " lies in no region of this device");
            }
            if (region != null && region.hasBytes()) {
                region.copyTo(annex().draft.byteArray(), bytes, segment.address, segment.bytes);
                real = true;
            }
            bytes += segment.bytes;
        }
        return real ? bytes : 0;
    }

    private Annex annex() {
        Annex made = annex;
        if (made == null) {
            int maxBytes = Math.max(shape.maxInlineBytes, shape.maxSegments * WorkEntry.SEGMENT_BYTES);
            made = new Annex(shape.memory, shape.depth, maxBytes);
            annex = made;
        }
        return made;
    }
}
