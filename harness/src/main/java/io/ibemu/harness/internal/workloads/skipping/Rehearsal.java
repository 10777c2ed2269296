package io.ibemu.harness.internal.workloads.skipping;

import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.cluster.ledger.ScenarioClock;
import io.ibemu.harness.internal.cluster.ledger.Totals;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The trials of one operation that is too large to be played several times, or even once. They are played on the cluster
 * itself, and then struck from the ledger: in their place comes what they foretell or, if they foretell nothing, the
 * operation in full. That is only sound while nothing else happens, so see {@link Strands#rehearse}.
 */
public final class Rehearsal {
    /** Plays trials, one at a time. */
    @FunctionalInterface
    public interface Player {
        /** Starts one, and later gives the latency of each of its flows or ranks. */
        void play(int trial, Consumer<long[]> whenDone);
    }

    private final Strands workload;
    private final Ledger ledger;
    private final Totals before;
    private final long startPs;
    private Totals beforeTrial;

    Rehearsal(Strands workload, Ledger ledger) {
        this.workload = workload;
        this.ledger = ledger;
        before = ledger.played();
        beforeTrial = before;
        startPs = ledger.nowPs();
        workload.deliveredBytes.mark();
        workload.allowSkips(false);
    }

    /**
     * Ends it. The outcome, so many times over, takes the place of the trials, unless there is none or it would outlast
     * the time that is free.
     *
     * @return whether it has
     */
    public boolean end(Optional<Outcome> outcome, long times) {
        ScenarioClock clock = ledger.clock();
        long triedPs = clock.nowPs() - startPs;
        Optional<Outcome> fitting =
                outcome.filter(each -> each.lengthPs * (double) times < (double) (clock.freePs() + triedPs));
        ledger.credit(ledger.playedSince(before), -1);
        workload.deliveredBytes.repeat(-1);
        fitting.ifPresent(each -> {
            ledger.credit(each.totals, (double) times);
            workload.deliveredBytes.credit(Math.round(each.payloadBytes * (double) times));
        });
        long lengthPs = fitting.map(each -> each.lengthPs() * times).orElse(0L);
        workload.skipper.witness.skipping(triedPs, lengthPs);
        clock.skip(lengthPs - triedPs);
        workload.allowSkips(true);
        return fitting.isPresent();
    }

    /** Plays a trial. One that loses packets has no outcome, since time-outs do not grow with its size. Nor has one that
     * ends before congestion control has settled. */
    void play(Player player, int trial, Consumer<Optional<Outcome>> then) {
        long fromPs = ledger.nowPs();
        long fromBytes = workload.deliveredBytes.get();
        Throttling throttling = new Throttling(workload.skipper.testbed);
        player.play(trial, latenciesPs -> {
            Totals played = ledger.played();
            Totals totals = Totals.mix(played, 1, beforeTrial, -1);
            beforeTrial = played;
            Outcome outcome = new Outcome(
                    (double) (ledger.nowPs() - fromPs),
                    (double) (workload.deliveredBytes.get() - fromBytes),
                    totals,
                    Arrays.stream(latenciesPs).asDoubleStream().toArray());
            then.accept(
                    totals.hasDrops() || !throttling.isKnown(ledger.nowPs() - fromPs)
                            ? Optional.empty()
                            : Optional.of(outcome));
        });
    }
}
