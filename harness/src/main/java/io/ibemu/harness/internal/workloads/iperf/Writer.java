package io.ibemu.harness.internal.workloads.iperf;

import io.ibemu.harness.internal.workloads.skipping.Arrears;
import io.ibemu.harness.internal.workloads.skipping.Count;
import io.ibemu.harness.internal.workloads.skipping.Skip;

/** One stream, as the thread that writes to its socket. */
abstract class Writer {
    final Transfer transfer;

    /** The writes that it was given, and those that were skipped. */
    long blocks;

    /** Those that it is through with. */
    final Count done = new Count();

    private final Arrears arrears = new Arrears();

    Writer(Transfer transfer) {
        this.transfer = transfer;
    }

    /** How many more writes it can be given now. */
    abstract long room();

    abstract void write(long count);

    /** The test is over. */
    abstract void stop();

    /** The writes that its queues hold when they are full. */
    abstract long queuedBlocks();

    /** Counts what so many writes would have brought about. */
    abstract void credit(long count, double weight);

    /** Whether nothing is left of the writes that it was given. */
    final boolean isDone() {
        return done.get() == blocks;
    }

    /** Its rate allows no further write yet. */
    final void heldBack() {
        if (isDone()) {
            arrears.waited();
        }
    }

    /** A sample begins. */
    void mark() {
        done.mark();
        arrears.mark(transfer.behindPs(done.get()));
    }

    /** How many times its sample can be repeated before it has caught up with its rate. */
    final double mostWeight() {
        return (double) arrears.left(transfer.behindPs(done.get()), done.inSample()) / (double) done.inSample();
    }

    /** Has a stretch pass. A stream that keeps step does just what its rate says, which a sample only comes near. */
    final void skip(Skip skip) {
        long count = transfer.take(
                this,
                arrears.isInStep()
                        ? transfer.blocksIn(skip.lengthPs())
                        : Math.round(skip.weight() * (double) done.inSample()));
        done.credit(count);
        credit(count, skip.weight());
    }
}
