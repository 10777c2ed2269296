package io.ibemu.hfi1.internal.driver;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.FaultKind;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.hfi1.BalancedSelection;
import io.ibemu.hfi1.internal.chip.Fetcher;
import io.ibemu.hfi1.internal.config.Costs;
import io.ibemu.hfi1.internal.queue.DescriptorRing;
import io.ibemu.hfi1.internal.queue.Fragments;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An SDMA engine as its senders see it: a ring that they fill, and that its interrupt handler frees. */
public final class SdmaEngine implements BalancedSelection.Engine, Instrumented {
    /** Whoever hands packets to an engine. */
    public interface Sender {
        /** The engine has finished with a packet, which it then recycles. Packets end in the order of the ring. */
        void finished(Packet packet, int cookie, boolean sent);

        /** The room that it waits for. */
        int descriptorsWanted();

        /** The wait is over: there may be room, or the engine has halted. */
        void resume();
    }

    private static final int WOKEN_PER_INTERRUPT = 20;

    /** What the driver remembers of a packet in the ring. */
    private static final class Transfer {
        @Nullable
        Packet packet;

        @Nullable
        Sender sender;

        int cookie;
        long end;
        boolean lost;
    }

    private final Hfi hfi;
    private final int number;
    private final DescriptorRing ring;
    private final Fetcher fetcher;
    private final Signal doorbell;
    private final Timer restart;
    private final ArrayDeque<Transfer> transfers = new ArrayDeque<>();
    private final ArrayDeque<Transfer> spares = new ArrayDeque<>();
    private final ArrayDeque<Sender> waiters = new ArrayDeque<>(0);
    private final EngineLoad load;
    private final @Nullable Track ringTrack;
    private long retired;

    SdmaEngine(Hfi hfi, int number) {
        this.hfi = hfi;
        this.number = number;
        Kernel kernel = hfi.machine().kernel();
        ring = new DescriptorRing(kernel.ringMemory(), hfi.parameters().ringDescriptors);
        Signal interrupt = kernel.signal(kernel.hostLoop(), new Handler(hfi.engineCpu(number))::wake);
        load = new EngineLoad(hfi, number);
        Track work = hfi.machine().track(() -> load.where);
        ringTrack = hfi.machine().track(() -> load.where + " ring");
        fetcher =
                kernel.query(kernel.deviceLoop(), () -> new Fetcher(hfi.chip, ring, hfi.parameters(), interrupt, work));
        doorbell = kernel.signal(kernel.deviceLoop(), fetcher::doorbell);
        restart = new Timer(kernel.hostLoop(), this::restarted);
        hfi.machine().register(this);
    }

    /** How often it has halted. */
    public long halts() {
        return load.halts;
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public long queuedBytes() {
        return load.queuedBytes;
    }

    @Override
    public int queuedDescriptors() {
        return (int) (ring.tail() - retired);
    }

    @Override
    public int freeDescriptors() {
        return ring.capacity() - queuedDescriptors();
    }

    @Override
    public boolean isRunning() {
        return !restart.isSet();
    }

    /** Takes a packet of the host's pool, unless the ring is too full or the engine has halted. */
    public boolean offer(Packet packet, Fragments payload, Sender sender, int cookie) {
        if (payload.descriptors() > freeDescriptors() || !isRunning()) {
            return false;
        }
        load.queued(
                packet,
                transfers.isEmpty() ? null : transfers.getLast().packet,
                queuedDescriptors() + payload.descriptors());
        ring.add(packet, payload);
        Transfer transfer = spares.isEmpty() ? new Transfer() : spares.removeLast();
        transfer.packet = packet;
        transfer.sender = sender;
        transfer.cookie = cookie;
        transfer.end = ring.tail();
        transfer.lost = false;
        transfers.add(transfer);
        doorbell.raise();
        if (ringTrack != null) {
            ringTrack.counter("descriptors", queuedDescriptors());
        }
        return true;
    }

    /** Puts a sender whose packet was not taken on the wait list. */
    public void awaitRoom(Sender sender) {
        waiters.add(sender);
        noteWaiters();
    }

    /** Takes a sender off the wait list. */
    public void stopWaiting(Sender sender) {
        waiters.remove(sender);
        noteWaiters();
    }

    /** Counts a process that falls asleep on the full ring, or with -1, that wakes. */
    public void countSleeper(int change) {
        load.countSleeper(change);
    }

    /** Counts a request that repeats packets, which were lost or came out of order. */
    public void countResent(int packets) {
        load.resentPackets += packets;
    }

    /** A fault: packets that the engine has not fetched are lost, and it takes no more until it has restarted. */
    public void halt(long durationPs) {
        Machine machine = hfi.machine();
        machine.loop()
                .trace()
                .record(
                        Trace.Kind.FAULT,
                        hfi.port().node().index(),
                        number,
                        FaultKind.ENGINE_HALT.ordinal(),
                        durationPs);
        machine.log("hfi1: SDMA engine " + number + " halted");
        load.halts++;
        if (ringTrack != null) {
            ringTrack.with("for_ns", durationPs / Time.NANOSECOND).instant("halt");
        }
        restart.setAfter(durationPs);
        long firstLost = machine.kernel().query(machine.kernel().deviceLoop(), fetcher::halt);
        transfers.forEach(transfer -> transfer.lost |= transfer.end > firstLost);
        wake(waiters.size());
    }

    @Override
    public void counters(Consumer<Readings> out) {
        out.accept(load.readings().with(Metric.SDMA_VL_WAIT, fetcher.heldPs()));
    }

    @Override
    public void gauges(Consumer<Readings> out) {
        out.accept(new Readings(Part.SDMA_ENGINE, load.where).with(Metric.SDMA_DESCRIPTORS, queuedDescriptors()));
    }

    long busyPs() {
        return load.busy.totalPs();
    }

    private void noteWaiters() {
        load.full.set(!waiters.isEmpty());
        if (ringTrack == null) {
            return;
        }
        if (waiters.isEmpty()) {
            ringTrack.end();
        } else {
            ringTrack.begin("ring full");
        }
    }

    private void restarted() {
        hfi.machine().log("hfi1: SDMA engine " + number + " restarted");
        wakeThoseThatFit();
    }

    private void retire() {
        Transfer transfer = transfers.remove();
        Packet packet = Objects.requireNonNull(transfer.packet);
        retired = transfer.end;
        load.retired(packet, transfers.isEmpty() ? null : transfers.element().packet, !transfer.lost);
        Objects.requireNonNull(transfer.sender).finished(packet, transfer.cookie, !transfer.lost);
        hfi.packets().recycle(packet);
        spares.add(transfer);
    }

    private void wakeThoseThatFit() {
        int left = isRunning() ? freeDescriptors() : 0;
        for (int woken = 0; woken < WOKEN_PER_INTERRUPT && !waiters.isEmpty(); woken++) {
            left -= waiters.element().descriptorsWanted();
            if (left < 0) {
                return;
            }
            wake(1);
        }
    }

    private void wake(int count) {
        for (int i = 0; i < count; i++) {
            waiters.remove().resume();
        }
        noteWaiters();
    }

    /** Retires what the chip had finished when the interrupt was taken. */
    private final class Handler extends Task {
        private long head;

        Handler(Cpu cpu) {
            super(cpu, Priority.INTERRUPT);
        }

        @Override
        protected String name() {
            return "sdma" + number;
        }

        @Override
        protected long begin() {
            head = ring.head();
            load.interrupts++;
            Costs costs = hfi.costs();
            return costs.interruptPs + (head - retired) * (costs.sdmaRetirePs + costs.iommuUnmapPs);
        }

        @Override
        protected boolean finish() {
            long freed = head - retired;
            while (retired < head) {
                retire();
            }
            if (ringTrack != null) {
                ringTrack.with("descriptors", freed).instant("retire");
                ringTrack.counter("descriptors", queuedDescriptors());
            }
            wakeThoseThatFit();
            return false;
        }
    }
}
