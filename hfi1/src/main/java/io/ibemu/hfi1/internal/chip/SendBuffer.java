package io.ibemu.hfi1.internal.chip;

import io.ibemu.core.kapi.event.Event;
import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.hfi1.internal.queue.PacketRing;
import org.agrona.collections.LongArrayQueue;
import org.jspecify.annotations.Nullable;

/** The chip's side of a send context. It frees each packet's blocks as it leaves, and reports them in batches. */
public final class SendBuffer extends Egress {
    private final PacketRing ring;
    private final int returnThreshold;
    private final boolean returnsEarly;
    private final Signal creditUpdate;
    private final Reports reports = new Reports();

    /** The word in host memory: blocks reported free since the start. */
    private volatile long returned;

    private volatile long stalledPs;

    // The senders' stalls and the bus's idle time, as they stood at the latest packet.
    private long seenStalledPs;
    private long seenIdlePs;

    private long starvedPs;
    private long taken;
    private long reported;
    private long returns;
    private @Nullable Packet waiting;
    private long waitingEnd;
    private boolean forced;

    /** With {@code returnsEarly}, a packet's credits are free when it starts to leave, and not when it has left. */
    public SendBuffer(Chip chip, PacketRing ring, int returnThreshold, boolean returnsEarly, Signal creditUpdate) {
        super(chip);
        this.ring = ring;
        this.returnThreshold = returnThreshold;
        this.returnsEarly = returnsEarly;
        this.creditUpdate = creditUpdate;
    }

    /** Any thread may read this. */
    public long returned() {
        return returned;
    }

    public long returns() {
        return returns;
    }

    /** The time for which its senders waited for credits and so left the bus idle. */
    public long starvedPs() {
        return starvedPs;
    }

    /** The host says for how long its senders have waited in all, before it writes their next packet. */
    public void stalledFor(long totalPs) {
        stalledPs = totalPs;
    }

    /** The host has written packets. Their blocks crossed the bus as the CPU copied them, unless it was busy. */
    public void written() {
        while (taken < ring.tail()) {
            if (waiting == null) {
                waiting = chip.packets.take();
                waitingEnd = ring.read(taken, waiting);
            }
            if (!mayLaunch(waiting)) {
                return;
            }
            int blocks = (int) (waitingEnd - taken);
            long nowPs = chip.loop.nowPs();
            long crossedPs = chip.pcie.store(nowPs - chip.costs.pioPs(blocks), blocks, chip.costs.pioBlockPs);
            countStarvation();
            long readyPs = Math.max(nowPs, crossedPs) + chip.busLatencyPs() + chip.costs.sendLatencyPs;
            launch(waiting, readyPs, waitingEnd);
            taken = waitingEnd;
            waiting = null;
        }
    }

    /** The host asks for what is free now, whatever the threshold, and for the rest once the buffer is empty. */
    public void force() {
        forced = ring.head() < ring.tail();
        if (!forced || ring.head() > reported) {
            report(chip.loop.nowPs() + chip.busLatencyPs());
        }
    }

    @Override
    void left(long end, long donePs) {
        ring.releaseTo(end);
        boolean owed = forced && end == ring.tail();
        if (owed || (returnThreshold > 0 && end - reported >= returnThreshold)) {
            forced &= !owed;
            report(returnsEarly ? chip.loop.nowPs() : donePs);
        }
        if (waiting != null) {
            written();
        }
    }

    /** A stall since the packet before has cost no more than the bus has stood idle since then. */
    private void countStarvation() {
        long nowStalledPs = stalledPs;
        long idlePs = chip.pcie.storesIdlePs();
        starvedPs += Math.min(nowStalledPs - seenStalledPs, idlePs - seenIdlePs);
        seenStalledPs = nowStalledPs;
        seenIdlePs = idlePs;
    }

    private void report(long atPs) {
        reported = ring.head();
        returns++;
        reports.add(atPs + chip.busLatencyPs(), reported);
    }

    /** Credit returns on their way over the bus, each as its time and its count. */
    private final class Reports extends Event {
        private final LongArrayQueue words = new LongArrayQueue(Long.MIN_VALUE);

        void add(long atPs, long freed) {
            words.addLong(atPs);
            words.addLong(freed);
            if (!isScheduled()) {
                next();
            }
        }

        @Override
        protected void fire() {
            returned = words.pollLong();
            creditUpdate.raise();
            if (!words.isEmpty()) {
                next();
            }
        }

        private void next() {
            chip.loop.schedule(this, Math.max(chip.loop.nowPs(), words.pollLong()));
        }
    }
}
