package io.ibemu.harness.internal.workloads.skipping;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.cluster.ledger.ScenarioClock;
import io.ibemu.harness.internal.cluster.ledger.Totals;
import io.ibemu.harness.internal.workloads.latency.LatencyRecorder;
import io.ibemu.verbs.kapi.Testbed;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A stretch that is played to see whether the run is steady and, if it is, to stand for what is skipped. It is cut into
 * slices, each of which holds a turn of every strand, and ends as the slowest strand completes one.
 */
final class Window {
    private final Ledger ledger;
    private final ScenarioClock clock;
    private final Totals before;
    private final long startPs;
    private final Corruptions corruptions;
    private final Throttling throttling;
    private final Beats beats;
    private final List<RateEvidence> rates = new ArrayList<>();
    private final List<ShareEvidence> shares = new ArrayList<>();
    private final List<LatencyEvidence> latencies = new ArrayList<>();
    private final List<DropEvidence> drops = new ArrayList<>();
    private final List<Evidence> all = new ArrayList<>();
    private final Set<Strands> workloads = new LinkedHashSet<>();
    private final RateEvidence slowest;
    private long timeoutPs;
    private int slices;

    Window(Collection<Strand> strands, Strand pacemaker, Ledger ledger, Testbed testbed) {
        Wire wire = testbed.wire();
        throttling = new Throttling(testbed);
        this.ledger = ledger;
        clock = ledger.clock();
        before = ledger.played();
        startPs = clock.playedPs();
        corruptions = new Corruptions(wire);
        beats = new Beats(strands);
        slowest = new RateEvidence(pacemaker, clock);
        Set<LatencyRecorder> recorders = new LinkedHashSet<>();
        for (Strand strand : strands) {
            strand.marked = strand.played;
            strand.mark();
            rates.add(strand == pacemaker ? slowest : new RateEvidence(strand, clock));
            recorders.addAll(strand.recorders());
            workloads.add(strand.owner);
            timeoutPs = Math.max(timeoutPs, strand.timeoutPs());
        }
        rates.stream()
                .collect(Collectors.groupingBy(each -> List.of(each.strand.owner, each.strand.turn())))
                .values()
                .forEach(alike -> shares.add(new ShareEvidence(alike)));
        workloads.forEach(workload -> workload.deliveredBytes.mark());
        recorders.forEach(recorder -> latencies.add(new LatencyEvidence(recorder)));
        for (DropCause cause : DropCause.values()) {
            drops.add(new DropEvidence(wire.loop(), cause));
        }
        all.addAll(drops);
        all.addAll(rates);
        all.addAll(shares);
        all.addAll(latencies);
    }

    /** What the slowest strand has done since the last cut. */
    long pacedInSlice() {
        return slowest.inSlice();
    }

    boolean haveAllTurned() {
        return rates.stream().allMatch(RateEvidence::hasTurned);
    }

    void cut() {
        slices++;
        all.forEach(Evidence::cut);
    }

    boolean isSteady() {
        return all.stream().allMatch(Evidence::isSteady)
                && corruptions.areKnown(lengthPs(), timeoutPs)
                && throttling.isKnown(lengthPs());
    }

    /** Whether a further slice is of any use. */
    boolean maySettle() {
        return slices < Scatter.MOST_VALUES && all.stream().allMatch(Evidence::maySettle);
    }

    boolean isLossless() {
        return drops.stream().allMatch(cause -> cause.drops() == 0);
    }

    long lengthPs() {
        return clock.playedPs() - startPs;
    }

    /** How far it can stand for: whole turns of the slowest strand, up to the next item or the first strand's end. */
    long reachPs() {
        double reachPs = Math.min((double) clock.freePs(), corruptions.mostWeight() * (double) lengthPs());
        reachPs = Math.min(reachPs, beats.reachPs(lengthPs()));
        for (RateEvidence each : rates) {
            // The half keeps rounding from taking the last whole operation away.
            reachPs = Math.min(reachPs, ((double) each.strand.left() + 0.5) / each.forecastRate);
        }
        return Math.min(clock.freePs(), inWholeTurnsPs(reachPs));
    }

    long inWholeTurnsPs(double mostPs) {
        double turnPs = (double) slowest.strand.turn() / slowest.forecastRate;
        return (long) (Math.floor(mostPs / turnPs) * turnPs);
    }

    /** Has a stretch pass as this window did. */
    void repeat(long skipPs) {
        double weight = (double) skipPs / (double) lengthPs();
        boolean lossless = isLossless();
        List<Skip> skips = new ArrayList<>();
        for (RateEvidence each : rates) {
            long operations = Math.min(each.strand.left(), Math.round(each.forecastRate * (double) skipPs));
            skips.add(new Skip(skipPs, operations, (double) operations / (double) each.strand.inSample(), lossless));
        }
        ledger.credit(ledger.playedSince(before), weight);
        corruptions.skip(weight);
        clock.skip(skipPs);
        workloads.forEach(workload -> workload.deliveredBytes.repeat(weight));
        for (int i = 0; i < rates.size(); i++) {
            rates.get(i).strand.credit(skips.get(i));
        }
    }

    void close() {
        rates.forEach(each -> each.strand.marked = -1);
        latencies.forEach(each -> each.recorder.closeSample());
    }
}
