package io.ibemu.harness.internal.workloads.fio;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one thread moved while it was measured. An I/O in flight at either edge of that time counts by the share of its
 * data that moved inside.
 */
final class Meter {
    /** Bytes and I/Os. */
    record Amount(double bytes, double ios) {
        static final Amount NONE = new Amount(0, 0);

        Amount plus(Amount other, double factor) {
            return new Amount(bytes + factor * other.bytes, ios + factor * other.ios);
        }
    }

    /** The totals at a moment. */
    record Reading(long timePs, Amount reads, Amount writes) {
        Amount of(boolean withReads, boolean withWrites) {
            return (withReads ? reads : Amount.NONE).plus(writes, withWrites ? 1 : 0);
        }
    }

    /** The time between two readings. */
    record Span(Reading from, Reading to) {
        long fromPs() {
            return from.timePs;
        }

        long toPs() {
            return to.timePs;
        }

        Amount of(boolean reads, boolean writes) {
            return to.of(reads, writes).plus(from.of(reads, writes), -1);
        }
    }

    private final IoPath path;
    private final List<Io> ios = new ArrayList<>();
    private final long[] reapedBytes = new long[2];
    private final long[] reapedIos = new long[2];
    private Reading opened = new Reading(0, Amount.NONE, Amount.NONE);
    private @Nullable Reading closed;

    Meter(IoPath path) {
        this.path = path;
    }

    /** Makes one of the thread's I/Os known. */
    void add(Io io) {
        ios.add(io);
    }

    void reaped(Io io) {
        reapedBytes[io.write ? 1 : 0] += io.bytes;
        reapedIos[io.write ? 1 : 0]++;
    }

    void credit(boolean write, Blend.Part skipped) {
        reapedBytes[write ? 1 : 0] += skipped.bytes();
        reapedIos[write ? 1 : 0] += skipped.ios();
    }

    /** Forgets all before now. */
    void open(long nowPs) {
        opened = reading(nowPs);
    }

    void close(long nowPs) {
        if (closed == null) {
            closed = reading(nowPs);
        }
    }

    boolean isClosed() {
        return closed != null;
    }

    /** It must be closed. */
    Span measured() {
        return new Span(opened, Objects.requireNonNull(closed));
    }

    private Reading reading(long nowPs) {
        return new Reading(nowPs, amount(false), amount(true));
    }

    private Amount amount(boolean write) {
        double bytes = (double) reapedBytes[write ? 1 : 0];
        double count = (double) reapedIos[write ? 1 : 0];
        for (Io io : ios) {
            if (io.inFlight && io.write == write && !io.isFlush()) {
                double moved = io.done ? io.bytes : path.movedBytes(io);
                bytes += moved;
                count += moved / io.bytes;
            }
        }
        return new Amount(bytes, count);
    }
}
