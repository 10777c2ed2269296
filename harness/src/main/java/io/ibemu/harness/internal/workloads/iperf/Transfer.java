package io.ibemu.harness.internal.workloads.iperf;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.workloads.ip.IpWorkload.Route;
import io.ibemu.harness.internal.workloads.skipping.Skip;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The streams of one client that run one way. They draw their writes from one count, so a faster stream makes more. */
final class Transfer {
    static final long UNLIMITED = Long.MAX_VALUE;

    final Client client;
    final Route route;
    final boolean fromClient;
    final List<Writer> streams = new ArrayList<>();
    int blockBytes;
    long receivedBytes;
    long lastArrivalPs;

    /** The strand that it is a part of, from its first write on. */
    @Nullable
    Bundle bundle;

    private final IperfOptions options;

    /** The time from the first write to the last look at the rate, and what each stream may have written by then. */
    private long pacedPs;

    private long dueBlocks;

    private long blocksInAll = UNLIMITED;
    private long blocksLeft = UNLIMITED;

    Transfer(Client client, Route route, boolean fromClient, IperfOptions options) {
        this.client = client;
        this.route = route;
        this.fromClient = fromClient;
        this.options = options;
    }

    Bundle bundle() {
        return Objects.requireNonNull(bundle);
    }

    /** Starts to count the test's writes. */
    void count() {
        blocksInAll = options.blocks(blockBytes);
        blocksLeft = blocksInAll;
        receivedBytes = 0;
    }

    /** A stream may start another burst whenever it is not ahead of its rate. */
    void pace(long elapsedPs) {
        setDue(elapsedPs);
        for (int i = 0; i < streams.size(); i++) {
            feed(streams.get(i), Math.floorDiv(blocksLeft - 1, streams.size() - i) + 1);
        }
    }

    /** Gives a stream that has got on the writes that it has room for. */
    void feed(Writer stream) {
        feed(stream, blocksLeft);
    }

    void stop() {
        blocksLeft = 0;
        streams.forEach(Writer::stop);
    }

    boolean isDone() {
        return blocksLeft == 0 && streams.stream().allMatch(Writer::isDone);
    }

    /** The part of its count that its streams are through with. */
    double progress() {
        long unfinished = streams.stream()
                .mapToLong(stream -> stream.blocks - stream.done.get())
                .sum();
        return (double) Math.max(0, blocksInAll - blocksLeft - unfinished) / (double) blocksInAll;
    }

    /** The writes that could be skipped, such that each stream has a last one to play. */
    long spareBlocks() {
        return Math.max(0, blocksLeft - streams.size());
    }

    /** The writes after which a stream repeats itself: those between two pauses, or else all that its queues hold. */
    long turn(Writer stream) {
        return options.isPaced()
                ? Math.max(options.burst, Math.min(blocksIn(options.pacingPs), stream.queuedBlocks()))
                : stream.queuedBlocks();
    }

    /** The writes that a stream's rate allows in some time, in whole bursts. */
    long blocksIn(long lengthPs) {
        return Math.round(burstsIn(lengthPs)) * options.burst;
    }

    /** How far behind its rate a stream is that has made so many writes. */
    long behindPs(long blocks) {
        return options.bitsPerSecond == 0
                ? 0
                : pacedPs - (long) ((double) blocks * blockBytes * Byte.SIZE / options.bitsPerSecond * Time.SECOND);
    }

    /** Has a stretch pass, in which data kept arriving. */
    void skip(Skip skip) {
        lastArrivalPs += skip.lengthPs();
        setDue(pacedPs + skip.lengthPs());
        streams.forEach(stream -> stream.skip(skip));
    }

    /** Counts writes of a stream as made, as far as its rate and the count allow, and returns how many those are. */
    long take(Writer stream, long wanted) {
        long count = Math.max(0, Math.min(wanted, Math.min(spareBlocks(), dueBlocks - stream.blocks)));
        blocksLeft -= count;
        stream.blocks += count;
        return count;
    }

    private double burstsIn(long lengthPs) {
        return (double) options.bitsPerSecond / Byte.SIZE * lengthPs / Time.SECOND / blockBytes / options.burst;
    }

    private void setDue(long elapsedPs) {
        pacedPs = elapsedPs;
        dueBlocks =
                options.bitsPerSecond == 0 ? UNLIMITED : (long) ((Math.floor(burstsIn(elapsedPs)) + 1) * options.burst);
    }

    private void feed(Writer stream, long most) {
        long count = Math.min(most, Math.min(stream.room(), dueBlocks - stream.blocks));
        if (count > 0) {
            blocksLeft -= count;
            stream.blocks += count;
            stream.write(count);
        } else if (stream.blocks >= dueBlocks) {
            stream.heldBack();
        }
    }
}
