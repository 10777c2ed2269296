package io.ibemu.verbs.internal.driver;

import static io.ibemu.verbs.moderation.Moderation.MAX_COUNT;
import static io.ibemu.verbs.moderation.Moderation.MAX_PERIOD_US;

import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.kernel.Guard;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.verbs.AsyncEvent;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.CompletionQueue;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.internal.queue.CompletionRing;
import io.ibemu.verbs.kapi.device.IbCq;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A completion queue. */
public final class VerbsCq implements IbCq {

    private final VerbsDevice device;
    private final int number;
    private final CompletionRing ring;
    private final Guard guard;
    private final @Nullable VerbsChannel channel;
    private final AtomicInteger unacknowledged = new AtomicInteger();
    private final Users users = new Users("CQ");
    private volatile @Nullable Runnable handler;

    /** Null while nobody waits for an interrupt. */
    private volatile @Nullable InterruptLine line;

    private @Nullable Signal unreadDoorbell;

    VerbsCq(VerbsDevice device, int number, int capacity, @Nullable VerbsChannel channel) {
        this.device = device;
        this.number = number;
        this.channel = channel;
        guard = device.callers.newGuard();
        Kernel kernel = device.kernel();
        Signal delivery =
                channel == null ? kernel.signal(kernel.hostLoop(), this::deliverEvent) : () -> queueEvent(channel);
        line = channel == null ? null : new InterruptLine(device);
        ring = new CompletionRing(
                kernel.ringMemory(),
                checkCapacity(capacity),
                device.transport().loop(),
                () -> raiseEvent(delivery),
                () -> device.events.add(new AsyncEvent(AsyncEvent.Type.CQ_ERROR, null, this, null)));
        ring.showOn(device.machine().track(this::name));
    }

    public VerbsDevice device() {
        return device;
    }

    public int number() {
        return number;
    }

    @Override
    public String name() {
        return device.name() + " cq" + number;
    }

    @Override
    public int size() {
        return ring.size();
    }

    /** The total time for which moderation has held events back. */
    public long heldPs() {
        return ring.heldPs();
    }

    /** The part of that time in which no further completion came. */
    public long heldInVainPs() {
        return ring.heldInVainPs();
    }

    @Override
    public int capacity() {
        return ring.capacity();
    }

    /** Arms as Mellanox adapters do: entries that are still unread raise the event too, once moderation lets them. */
    public void armForUnread() {
        if (arm(false)) {
            if (unreadDoorbell == null) {
                unreadDoorbell = device.kernel().signal(device.transport().loop(), ring::gatherUnread);
            }
            unreadDoorbell.raise();
        }
    }

    @Override
    public boolean poll(Completion into) {
        if (!hasEntries()) {
            return false;
        }
        guard.enter();
        try {
            users.checkOpen();
            return ring.poll(into);
        } finally {
            guard.exit();
        }
    }

    @Override
    public int poll(Completion[] into, int limit) {
        if (!hasEntries()) {
            return 0;
        }
        guard.enter();
        try {
            users.checkOpen();
            return ring.poll(into, Math.min(limit, into.length));
        } finally {
            guard.exit();
        }
    }

    @Override
    public void onEvent(Runnable eventHandler) {
        Runnable unlessClosed = () -> {
            if (!users.isClosed()) {
                eventHandler.run();
            }
        };
        onInterrupt(() -> device.callers.handle(unlessClosed));
    }

    @Override
    public void onInterrupt(Runnable interruptHandler) {
        onInterrupt(new InterruptLine(device), interruptHandler);
    }

    /** Sets the handler, and the line that leads to it, which other CQs may share. */
    public void onInterrupt(@Nullable InterruptLine through, Runnable interruptHandler) {
        checkUsable();
        if (channel != null) {
            throw Checks.invalid("the CQ's events go to its channel");
        }
        handler = interruptHandler;
        line = through;
    }

    @Override
    public void onArrival(Runnable arrivalHandler) {
        onInterrupt(null, arrivalHandler);
    }

    @Override
    public boolean arm(boolean solicitedOnly) {
        checkUsable();
        return ring.arm(solicitedOnly);
    }

    @Override
    public void modify(int count, int periodUs) {
        checkUsable();
        if (!device.moderates()) {
            throw new VerbsException(
                    VerbsException.Errno.EOPNOTSUPP, device.profile().name() + " has no CQ moderation");
        }
        if (count < 0 || count > MAX_COUNT || periodUs < 0 || periodUs > MAX_PERIOD_US) {
            throw Checks.invalid("the count runs to " + MAX_COUNT + " and the period to " + MAX_PERIOD_US + " us, not "
                    + count + " and " + periodUs);
        }
        ring.moderate(count, periodUs);
        device.trace(Trace.Kind.MODERATION, number, count, periodUs);
    }

    @Override
    public void acknowledgeEvents(int count) {
        checkUsable();
        if (count < 0 || unacknowledged.getAndUpdate(due -> due < count ? due : due - count) < count) {
            throw Checks.invalid("the CQ has " + unacknowledged + " events to acknowledge, not " + count);
        }
    }

    @Override
    public void resize(int capacity) {
        device.command(() -> guard.hold(() -> {
            users.checkOpen();
            if (checkCapacity(capacity) < ring.size()) {
                throw Checks.invalid("the CQ holds " + ring.size() + " completions, and cannot shrink to " + capacity);
            }
            ring.resize(capacity);
        }));
    }

    @Override
    public boolean hasOverrun() {
        device.callers.looks();
        return ring.hasOverrun();
    }

    @Override
    public void close() {
        device.free(() -> guard.hold(() -> {
            if (unacknowledged.get() > 0) {
                throw new VerbsException(
                        VerbsException.Errno.EBUSY, "the CQ has " + unacknowledged + " events to acknowledge first");
            }
            if (users.close()) {
                dispose();
            }
        }));
    }

    /** A program has taken one of its events from the channel. */
    CompletionQueue eventTaken() {
        unacknowledged.incrementAndGet();
        return this;
    }

    void withoutPolling(Consumer<CompletionRing> action) {
        guard.hold(() -> action.accept(ring));
    }

    CompletionRing ring() {
        return ring;
    }

    Users users() {
        return users;
    }

    /** Threads that spin on an empty CQ keep out of each other's way. */
    private boolean hasEntries() {
        checkUsable();
        if (ring.size() > 0) {
            return true;
        }
        device.foundNothing();
        return false;
    }

    private void checkUsable() {
        device.callers.checkRunning();
        users.checkOpen();
    }

    private int checkCapacity(int capacity) {
        return Checks.range("a CQ's capacity", capacity, 1, device.limits().maxCqEntries());
    }

    private void dispose() {
        ring.dispose();
        if (ring.hasOverrun()) {
            device.events.removeIf(event -> event.cq() == this);
        }
        if (channel != null) {
            channel.events.removeIf(cq -> cq == this);
            channel.users.remove();
        }
    }

    private void raiseEvent(Signal delivery) {
        InterruptLine current = line;
        if (current == null) {
            delivery.raise();
        } else {
            current.raise(delivery);
        }
    }

    private void queueEvent(VerbsChannel to) {
        if (!users.isClosed()) {
            to.events.add(this);
        }
    }

    private void deliverEvent() {
        Runnable current = handler;
        if (current != null && !users.isClosed()) {
            current.run();
        }
    }
}
