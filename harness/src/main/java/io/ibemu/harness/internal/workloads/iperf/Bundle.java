package io.ibemu.harness.internal.workloads.iperf;

import io.ibemu.harness.internal.workloads.skipping.Skip;
import io.ibemu.harness.internal.workloads.skipping.Strand;
import java.util.List;

/**
 * The streams of some transfers, as one strand. Streams that contend for a queue take it from each other by chance, so
 * only their sum is steady. That is all that a row shows of them.
 */
abstract class Bundle extends Strand {
    final List<Writer> streams;

    private final Iperf test;
    private final List<Transfer> transfers;
    private final long turn;
    private long markedPs;

    Bundle(Iperf test, List<Transfer> transfers) {
        super(test.strands());
        this.test = test;
        this.transfers = transfers;
        streams = transfers.stream()
                .flatMap(transfer -> transfer.streams.stream())
                .toList();
        turn = streams.stream()
                .mapToLong(stream -> stream.transfer.turn(stream))
                .sum();
    }

    /** Whether a sample that has lasted so long shows all that its streams will do. */
    abstract boolean areStreamsSettled(long samplePs);

    @Override
    protected final boolean isSettled() {
        return areStreamsSettled(test.playedPs() - markedPs)
                && transfers.stream().noneMatch(transfer -> transfer.route.isAftermath(markedPs));
    }

    @Override
    protected final long turn() {
        return turn;
    }

    @Override
    protected final long periodPs() {
        return test.options.bitsPerSecond > 0 ? test.options.pacingPs : 0;
    }

    @Override
    protected final long left() {
        long left = transfers.stream().mapToLong(Transfer::spareBlocks).min().orElseThrow();
        for (Writer stream : streams) {
            if (inSample() > 0 && stream.done.inSample() > 0) {
                left = Math.min(left, (long) (stream.mostWeight() * (double) inSample()));
            }
        }
        return left;
    }

    @Override
    protected final void mark() {
        markedPs = test.playedPs();
        streams.forEach(Writer::mark);
    }

    @Override
    protected final void credit(Skip skip) {
        transfers.forEach(transfer -> transfer.skip(skip));
    }
}
