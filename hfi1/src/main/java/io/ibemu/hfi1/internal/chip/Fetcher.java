package io.ibemu.hfi1.internal.chip;

import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.hfi1.internal.config.ChipSize;
import io.ibemu.hfi1.internal.config.Parameters;
import io.ibemu.hfi1.internal.queue.DescriptorRing;
import org.jspecify.annotations.Nullable;

/** The chip's side of an SDMA engine. It reads packets from host memory for as long as its share of the chip's has room. */
public final class Fetcher extends Egress {
    private final DescriptorRing ring;
    private final int bufferBytes;
    private final Parameters parameters;
    private final Line interrupt;
    private final Timer idleTimer;
    private final @Nullable Track track;

    /** Descriptors from the ring's head to here have been read. */
    private long fetched;

    private long interruptedAt;
    private long discardTo;
    private int bufferedBytes;

    // As of the last packet in the trace.
    private long shownHeldPs;
    private long shownDonePs;

    public Fetcher(Chip chip, DescriptorRing ring, Parameters parameters, Signal interrupt, @Nullable Track track) {
        super(chip);
        this.track = track;
        this.ring = ring;
        this.parameters = parameters;
        this.interrupt = new Line(chip.loop, chip.costs.interruptLatencyPs, interrupt);
        bufferBytes = ChipSize.SDMA_BYTES / parameters.engines / ChipSize.BLOCK_BYTES * ChipSize.BLOCK_BYTES;
        idleTimer = new Timer(chip.loop, this::interrupt);
    }

    /** The driver has moved the tail. An idle engine must first hear of it, and read the descriptors. */
    public void doorbell() {
        fetch(isDrained() ? chip.busLatencyPs() + chip.pcie.constants().readLatencyPs() : 0);
    }

    /** Abandons all that has not been fetched, and returns where that starts. */
    public long halt() {
        long firstLost = Math.max(fetched, discardTo);
        discardTo = ring.tail();
        fetch(0);
        return firstLost;
    }

    @Override
    void left(long word, long donePs) {
        if (track != null) {
            show(track, ring.packetAt(ring.head()), donePs);
        }
        bufferedBytes -= (int) word;
        ring.releaseTo(ring.head() + (word >>> Integer.SIZE));
        if (ring.head() - interruptedAt >= parameters.descriptorsPerInterrupt) {
            interrupt();
        } else if (ring.head() == ring.tail()) {
            idleTimer.setAfter(donePs - chip.loop.nowPs() + parameters.idleInterruptPs);
        }
        fetch(0);
    }

    private void fetch(long startUpPs) {
        if (fetched < discardTo) {
            if (!isDrained()) {
                return;
            }
            fetched = discardTo;
            ring.releaseTo(discardTo);
            interrupt();
        }
        while (fetched < ring.tail()) {
            Packet source = ring.packetAt(fetched);
            if (bufferedBytes + source.wireBytes() > bufferBytes || !mayLaunch(source)) {
                return;
            }
            idleTimer.cancel();
            read(source, startUpPs);
        }
    }

    private void read(Packet source, long startUpPs) {
        long first = fetched;
        int busBytes = 0;
        do {
            busBytes += DescriptorRing.DESCRIPTOR_BYTES + ring.bytesAt(fetched);
        } while (!ring.isLast(fetched++));
        Packet packet = chip.packets.take();
        packet.copyFrom(source);
        bufferedBytes += packet.wireBytes();
        long latencyPs = startUpPs + chip.pcie.constants().readLatencyPs() + chip.costs.sendLatencyPs;
        long readyPs = chip.pcie.toDevice(chip.loop.nowPs(), busBytes) + latencyPs;
        launch(packet, readyPs, (fetched - first) << Integer.SIZE | packet.wireBytes());
    }

    private void interrupt() {
        interruptedAt = ring.head();
        interrupt.raise();
        if (track != null) {
            track.instant("interrupt");
        }
    }

    /** A packet that starts to leave, and the wait that it has behind it. */
    private void show(Track shown, Packet packet, long donePs) {
        long nowPs = chip.loop.nowPs();
        long waitedFromPs = Math.max(shownDonePs, nowPs - (heldPs() - shownHeldPs));
        if (waitedFromPs < nowPs) {
            shown.with("dlid", packet.dlid)
                    .with("vl", chip.end.vlOf(packet.sl))
                    .slice("wait for VL", waitedFromPs, nowPs);
        }
        shown.with("dlid", packet.dlid)
                .with("bytes", packet.payloadBytes)
                .slice("packet", Math.max(nowPs, shownDonePs), donePs);
        shownHeldPs = heldPs();
        shownDonePs = donePs;
    }
}
