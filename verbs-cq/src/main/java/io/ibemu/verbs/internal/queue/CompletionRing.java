package io.ibemu.verbs.internal.queue;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.kapi.ring.Ring;
import io.ibemu.core.kapi.ring.RingMemory;
import io.ibemu.verbs.Completion;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A CQ's ring and its event. The device publishes an entry and then looks whether the CQ is armed; the driver arms it
 * and then looks whether there are entries. With a fence on each side, at least one of them sees the other.
 */
public final class CompletionRing {
    private static final int UNARMED = 0;
    private static final int ARMED_SOLICITED = 1;
    private static final int ARMED_NEXT = 2;

    public final SlotLedger slots = new SlotLedger();

    private final RingMemory memory;
    private volatile Ring ring;
    private final Signal event;
    private final Runnable onOverrun;
    private final AtomicInteger armed = new AtomicInteger();

    /** The count in the high half and the period in the low half, so that the two change together. */
    private volatile int moderation;

    private volatile boolean overrun;

    private final CompletionEntry driverView = new CompletionEntry();

    private final CompletionEntry deviceView;

    /** Made when moderation first holds an event. */
    private @Nullable Timer holdTimer;

    private @Nullable Track track;
    private boolean disposed;
    private int heldCompletions;
    private volatile long heldPs;
    private volatile long heldInVainPs;
    private long heldSincePs;
    private long lastGatheredPs;
    private final EventLoop deviceLoop;

    public CompletionRing(RingMemory memory, int capacity, EventLoop deviceLoop, Signal event, Runnable onOverrun) {
        this.memory = memory;
        this.onOverrun = onOverrun;
        this.event = event;
        this.deviceLoop = deviceLoop;
        ring = new Ring(memory, capacity, CompletionEntry.BYTES);
        deviceView = memory.isShared() ? new CompletionEntry() : driverView;
    }

    /** Has a trace show its depth, its moderation, and how long each event is held. */
    public void showOn(@Nullable Track newTrack) {
        track = newTrack;
    }

    public int size() {
        return ring.size();
    }

    public int capacity() {
        return ring.capacity();
    }

    public boolean hasOverrun() {
        return overrun;
    }

    /** The total time for which moderation has held events back. */
    public long heldPs() {
        return heldPs;
    }

    /** The part of {@link #heldPs()} that gathered nothing: from each event's last completion to the end of its period. */
    public long heldInVainPs() {
        return heldInVainPs;
    }

    /** Driver: takes the oldest entry. */
    public boolean poll(Completion into) {
        long head = ring.head();
        if (head == ring.tail()) {
            return false;
        }
        ring.read(head, driverView);
        slots.collect(into, driverView.read(into));
        release(head + 1);
        return true;
    }

    /** Driver: takes a batch. */
    public int poll(Completion[] into, int limit) {
        long head = ring.head();
        int count = (int) Math.min(limit, ring.tail() - head);
        for (int i = 0; i < count; i++) {
            Objects.requireNonNull(into[i], "an array to poll into needs its objects");
        }
        for (int i = 0; i < count; i++) {
            ring.read(head + i, driverView);
            int held = driverView.read(into[i]);
            if (!slots.continuesRun(into[i])) {
                release(head + i);
            }
            slots.collect(into[i], held);
        }
        if (count > 0) {
            release(head + count);
        }
        return Math.max(0, count);
    }

    /** Driver: drops the unread completions of a QP that is being reset or destroyed. The others close up towards the tail. */
    public void purge(int qpNumber) {
        Completion unread = new Completion();
        CompletionEntry kept = new CompletionEntry();
        long head = ring.tail();
        for (long position = head - 1; position >= ring.head(); position--) {
            ring.read(position, driverView);
            int held = driverView.read(unread);
            if (unread.qpNumber == qpNumber) {
                slots.collect(unread, held);
                slots.settle();
            } else if (--head != position) {
                ring.read(head, kept);
                kept.copyFrom(driverView);
            }
        }
        ring.releaseTo(head);
        showDepth();
    }

    /** The CQ has room before the work queue has, or a post could overrun a CQ that is large enough. */
    private void release(long position) {
        ring.releaseTo(position);
        slots.settle();
        showDepth();
    }

    private void showDepth() {
        if (track != null) {
            track.counter("depth", ring.size());
        }
    }

    /** Both sides at once: moves the entries to a ring of another size, which can hold them. */
    public void resize(int capacity) {
        Ring resized = new Ring(memory, capacity, CompletionEntry.BYTES);
        CompletionEntry copy = new CompletionEntry();
        for (long position = ring.head(); position < ring.tail(); position++) {
            ring.read(position, driverView);
            resized.claim(copy);
            copy.copyFrom(driverView);
        }
        resized.publish();
        ring.dispose();
        ring = resized;
    }

    /** Driver: asks for one event, and tells whether entries are waiting. "Next" overrides "solicited", never the reverse. */
    public boolean arm(boolean solicitedOnly) {
        if (solicitedOnly) {
            armed.compareAndSet(UNARMED, ARMED_SOLICITED);
        } else {
            armed.set(ARMED_NEXT);
        }
        return !ring.isEmpty();
    }

    /** Driver: sets the moderation of later events. */
    public void moderate(int count, int periodUs) {
        moderation = count << Short.SIZE | periodUs;
        if (track != null) {
            track.counter("moderation_count", count);
            track.counter("moderation_period_us", periodUs);
        }
    }

    /** Frees the ring, which no QP uses any more. */
    public void dispose() {
        disposed = true;
        stopHolding();
        ring.dispose();
        if (track != null) {
            track.counter("depth", 0);
            track.end();
        }
    }

    /** Device: an entry to write, which shows only once announced. Null if the CQ has overrun, now or before. */
    public @Nullable CompletionEntry claim() {
        if (overrun || !ring.claim(deviceView)) {
            overrun();
            return null;
        }
        return deviceView;
    }

    private void overrun() {
        if (!overrun) {
            // Whoever learns of the overrun finds all that came before it.
            announce(false);
            overrun = true;
            if (track != null) {
                track.instant("overrun");
            }
            onOverrun.run();
        }
    }

    /**
     * Device: shows the added entries, all for the cost of one fence.
     *
     * @param solicited whether one of them was solicited or has failed
     */
    public void announce(boolean solicited) {
        int added = ring.unpublished();
        if (added == 0) {
            return;
        }
        ring.publish();
        showDepth();
        VarHandle.fullFence();
        int wanted = armed.get();
        if (wanted == ARMED_NEXT || (wanted == ARMED_SOLICITED && solicited)) {
            holdOrRaise(heldCompletions + added);
        }
    }

    /** Device: the driver has armed the CQ with entries unread. They count towards the event as if they had just come. */
    public void gatherUnread() {
        int unread = ring.size();
        if (!disposed && armed.get() == ARMED_NEXT && unread > heldCompletions) {
            holdOrRaise(unread);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // only the device writes it
    private void endPeriod() {
        heldInVainPs += deviceLoop.nowPs() - lastGatheredPs;
        raiseEvent("period");
    }

    private void holdOrRaise(int gathered) {
        int count = moderation >>> Short.SIZE;
        int periodUs = moderation & 0xffff;
        lastGatheredPs = deviceLoop.nowPs();
        if (heldCompletions == 0) {
            heldSincePs = lastGatheredPs;
        }
        heldCompletions = gathered;
        if (periodUs == 0 || (count > 0 && heldCompletions >= count)) {
            raiseEvent(periodUs == 0 ? "moderation off" : "count");
        } else if (!isHolding()) {
            if (holdTimer == null) {
                holdTimer = new Timer(deviceLoop, this::endPeriod);
            }
            holdTimer.setAfter(periodUs * Time.MICROSECOND);
            if (track != null) {
                track.with("count", count).with("period_us", periodUs).begin("event held");
            }
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // only the device writes it
    private void raiseEvent(String cause) {
        if (isHolding() || heldSincePs < deviceLoop.nowPs()) {
            heldPs += deviceLoop.nowPs() - heldSincePs;
            stopHolding();
            if (track != null) {
                track.with("completions", heldCompletions)
                        .with("ended_by", cause)
                        .end();
            }
        }
        heldCompletions = 0;
        armed.set(UNARMED);
        event.raise();
    }

    private boolean isHolding() {
        return holdTimer != null && holdTimer.isSet();
    }

    private void stopHolding() {
        if (holdTimer != null) {
            holdTimer.cancel();
        }
    }
}
