package io.ibemu.hfi1.internal.driver;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.hfi1.PioAllocation.ContextType;
import io.ibemu.hfi1.internal.chip.SendBuffer;
import io.ibemu.hfi1.internal.config.ChipSize;
import io.ibemu.hfi1.internal.config.Parameters;
import io.ibemu.hfi1.internal.config.PioLayout;
import io.ibemu.hfi1.internal.queue.PacketRing;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A PIO send buffer as its senders see it: they spend a credit on each block, and wait when they have too few. */
public final class SendContext implements Instrumented {
    /** The kernel's credit interrupt wakes so many senders. */
    private static final int WOKEN_PER_INTERRUPT = 5;

    private static final String BLOCKS_IN_USE = "blocks in use";

    private final Hfi hfi;
    private final String where;
    private final ContextType type;
    private final int capacity;
    private final int returnThreshold;
    private final PacketRing ring;
    private final SendBuffer buffer;
    private final Signal written;
    private final Signal force;
    private final Runnable onReturn;
    private final ArrayDeque<Runnable> waiters = new ArrayDeque<>(0);
    private final Stopwatch stalled;
    private final @Nullable Track track;
    private long packets;
    private long bytes;
    private long stalls;
    private int peakBlocks;

    SendContext(Hfi hfi, ContextType type, int index) {
        this.hfi = hfi;
        this.type = type;
        PioLayout layout = hfi.layout();
        capacity = layout.credits(type, index);
        int mtuBytes = type == ContextType.VL15 ? ChipSize.VL15_MTU_BYTES : hfi.mtuBytes();
        returnThreshold = layout.returnThreshold(type, index, mtuBytes);
        where = hfi.name() + " " + type.name().toLowerCase(Locale.ROOT) + " sc"
                + layout.demand().hardwareNumber(type, index);
        Kernel kernel = hfi.machine().kernel();
        stalled = new Stopwatch(kernel.hostLoop());
        ring = new PacketRing(kernel.ringMemory(), capacity);
        onReturn = isPolled()
                ? this::wakeWaiters
                : Task.of(
                        "credit return",
                        hfi.generalCpu(),
                        Task.Priority.INTERRUPT,
                        hfi.costs().interruptPs,
                        this::wakeWaiters)::wake;
        Signal creditUpdate = kernel.signal(kernel.hostLoop(), this::creditsReturned);
        boolean early = isPolled() ? hfi.parameters().earlyUserReturn : hfi.parameters().earlyKernelReturn;
        buffer = kernel.query(
                kernel.deviceLoop(), () -> new SendBuffer(hfi.chip, ring, returnThreshold, early, creditUpdate));
        written = kernel.signal(kernel.deviceLoop(), buffer::written);
        force = kernel.signal(kernel.deviceLoop(), buffer::force);
        hfi.machine().register(this);
        track = hfi.machine().track(() -> where);
        if (track != null) {
            layout.show(track, type, index, mtuBytes);
        }
    }

    /** The size of the buffer, in blocks. */
    public int capacity() {
        return capacity;
    }

    public int returnThreshold() {
        return returnThreshold;
    }

    /** What a sender may spend now. */
    public int credits() {
        return capacity - blocksInUse();
    }

    /** Credits spent since the start. */
    public long spent() {
        return ring.tail();
    }

    /** Credits that have come back since the start. */
    public long returned() {
        return buffer.returned();
    }

    public long stalledPs() {
        return stalled.totalPs();
    }

    /** Copies a packet into the buffer, or returns false for want of credits. The caller keeps the packet. */
    public boolean send(Packet packet) {
        int blocks = PacketRing.creditsOf(packet);
        if (blocks > credits()) {
            checkFits(blocks);
            return false;
        }
        if (!ring.offer(packet, blocks)) {
            throw new IllegalStateException(where + " has credits for blocks that are not free");
        }
        packets++;
        bytes += packet.payloadBytes;
        peakBlocks = Math.max(peakBlocks, blocksInUse());
        written.raise();
        if (track != null) {
            track.counter(BLOCKS_IN_USE, blocksInUse());
        }
        return true;
    }

    /**
     * Runs an action when credits have next come back, though they may still be too few. The kernel always forces a
     * return. A process does so only if the threshold could keep the credits that it needs for ever.
     */
    public void awaitCredits(int blocks, Runnable waiter) {
        checkFits(blocks);
        stalls++;
        stalled.set(true);
        waiters.add(waiter);
        boolean forces = !isPolled() || returnThreshold == 0 || blocks > capacity - returnThreshold + 1;
        if (forces) {
            force.raise();
        }
        if (track != null) {
            track.with("wanted_blocks", blocks)
                    .with("free_blocks", credits())
                    .with("return_threshold", returnThreshold)
                    .with("forces_return", forces)
                    .begin("stall");
        }
    }

    @Override
    public void counters(Consumer<Readings> out) {
        Parameters parameters = hfi.parameters();
        out.accept(readings()
                .with(Metric.PIO_CREDITS, capacity())
                .with(Metric.PIO_RETURN_THRESHOLD, returnThreshold)
                .with(Metric.PIO_PACKETS, packets)
                .with(Metric.PIO_BYTES, bytes)
                .with(Metric.PIO_PEAK_BLOCKS, peakBlocks)
                .with(Metric.PIO_CREDIT_RETURNS, buffer.returns())
                .with(Metric.PIO_STALLS, stalls)
                .with(Metric.PIO_STALL, stalled.totalPs())
                .with(Metric.PIO_STARVED, buffer.starvedPs())
                .with(Metric.PIO_ALLOCATION, hfi.layout().allocation())
                .with(Metric.PIO_THRESHOLD, parameters.pioThresholdBytes)
                .with(Metric.PIO_USER_CONTEXTS, parameters.userContexts)
                .with(Metric.PIO_USER_RETURN, parameters.userReturnPercent)
                .with(Metric.SDMA_ENGINES, parameters.engines));
    }

    @Override
    public void gauges(Consumer<Readings> out) {
        out.accept(hfi.layout().withGauges(readings()).with(Metric.PIO_BLOCKS_IN_USE, blocksInUse()));
    }

    private Readings readings() {
        return new Readings(isPolled() ? Part.USER_SEND_CONTEXT : Part.KERNEL_SEND_CONTEXT, where)
                .of(hfi.port().node());
    }

    private int blocksInUse() {
        return (int) (ring.tail() - buffer.returned());
    }

    private boolean isPolled() {
        return type == ContextType.USER;
    }

    private void checkFits(int blocks) {
        if (blocks > capacity()) {
            throw new IllegalArgumentException(where + " holds " + capacity() + " blocks, not " + blocks);
        }
    }

    private void creditsReturned() {
        if (track != null) {
            track.with("free_blocks", credits()).instant("credit return");
            track.counter(BLOCKS_IN_USE, blocksInUse());
        }
        if (!waiters.isEmpty()) {
            onReturn.run();
        }
    }

    private void wakeWaiters() {
        int count = isPolled() ? waiters.size() : Math.min(waiters.size(), WOKEN_PER_INTERRUPT);
        if (count < waiters.size()) {
            force.raise();
        }
        buffer.stalledFor(stalled.totalPs());
        for (int i = 0; i < count; i++) {
            waiters.remove().run();
        }
        stalled.set(!waiters.isEmpty());
        if (track != null && waiters.isEmpty()) {
            track.end();
        }
    }
}
