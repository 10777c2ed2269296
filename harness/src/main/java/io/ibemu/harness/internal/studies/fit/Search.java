package io.ibemu.harness.internal.studies.fit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.hipparchus.linear.RealVector;

/**
 * Chooses the constants that the measurements determine, one at a time. It tries each dial in the simulator, estimates from that what
 * turning it would gain beside those already chosen, and has the optimiser fit the most promising. A dial stays if it gains clearly
 * more than noise would.
 */
final class Search {
    /** The work after which no dial is added, in {@link Replica#work}. */
    private static final long BUDGET = 7_000_000;

    /** A cost shows only once it is the limit, so a dial is tried well away from where it stands. */
    private static final double PROBE = 0.4;

    /** Where the hardware is clearly slower, its limit may be something that has plenty to spare in the base. */
    private static final double FAR_PROBE = 1.4;

    /** A figure must follow a constant by at least this share of its change, beyond what other constants can mimic. */
    private static final double LEAST_SENSITIVITY = 0.05;

    /** A dial must gain as much as mending so many typical misses would, or fewer among few points. */
    private static final double SIGNIFICANCE = 3;

    private static final double LEAST_GAIN = 0.01;

    /** Among dials that gain this share of the best, the one that needs the least turning wins. */
    private static final double AS_GOOD = 0.85;

    /** A constant must move some figure by more than the model's own error, and by more for a longer turn, up to the second share. */
    private static final double LEAST_EFFECT = 0.015;

    private static final double CLEAR_EFFECT = 0.05;
    private static final double EFFECT_PER_TURN = 0.2;

    private static final int FEW_POINTS = 4;
    private static final int TRIALS = 8;
    private static final int MOST_FAILURES = 3;

    private record Probe(Dial dial, double position) {}

    /** A dial, where to start its fit, and what it should gain. */
    private record Offer(Dial dial, double start, double turn, double gain) {}

    private final Replica replica;
    private final Trials trials;
    private final List<Dial> dials;
    private Turned turned = Turned.NONE;

    /** What each probe did to the lags, when the dials stood at {@link #probedAt}. Probing is dear, so it serves while it leads on. */
    private final Map<Probe, RealVector> changes = new LinkedHashMap<>();

    private Turned probedAt = Turned.NONE;

    Search(Replica replica, Trials trials, List<Dial> dials) {
        this.replica = replica;
        this.trials = trials;
        this.dials = new ArrayList<>(dials);
    }

    Turned run() {
        probe();
        while (hasBudget() && hasPointsToSpare()) {
            Turned before = turned;
            boolean added = addOne();
            if (!added && probedAt.equals(turned)) {
                break;
            } else if ((!added || trials.loss(turned) < trials.loss(before) / 2) && hasBudget()) {
                probe();
            }
        }
        if (!turned.positions().isEmpty()) {
            trials.correctAt(turned);
            turned = trials.optimised(turned, TRIALS);
            List.copyOf(turned.positions().keySet()).forEach(this::dropIfNeedless);
        }
        return turned;
    }

    /** With fewer than two points for each constant, any would seem to fit. But a few single sizes may each show one. */
    private boolean hasPointsToSpare() {
        int points = trials.lags(turned).getDimension();
        return turned.positions().size() < Math.max(points / 2, Math.min(points, FEW_POINTS));
    }

    private boolean hasBudget() {
        return replica.work() < BUDGET;
    }

    private boolean addOne() {
        List<Offer> offers = offers();
        for (int failures = 0; failures < MOST_FAILURES && !offers.isEmpty() && hasBudget(); failures++) {
            Offer offer = choose(offers);
            Turned fitted = fitted(offer);
            if (!shows(offer.dial(), fitted)) {
                dials.remove(offer.dial());
            } else if (matters(trials.loss(turned) - trials.loss(fitted), trials.lags(fitted))) {
                turned = fitted;
                return true;
            }
            offers.removeIf(other -> other.dial().equals(offer.dial()));
            changes.keySet().removeIf(probe -> probe.dial().equals(offer.dial()));
        }
        return false;
    }

    /** The one that needs the least turning among the best. Their gains are estimates, so a fit of both must confirm the tie. */
    private Offer choose(List<Offer> offers) {
        Offer best = Collections.max(offers, Comparator.comparingDouble(Offer::gain));
        Offer gentlest = offers.stream()
                .filter(some -> some.gain() >= AS_GOOD * best.gain())
                .min(Comparator.comparingDouble(Offer::turn))
                .orElseThrow();
        return gentlest.dial().equals(best.dial()) || realGain(gentlest) >= AS_GOOD * realGain(best) ? gentlest : best;
    }

    private double realGain(Offer offer) {
        return trials.loss(turned) - trials.loss(fitted(offer));
    }

    private Turned fitted(Offer offer) {
        return trials.optimised(turned.with(offer.dial(), offer.start()), TRIALS);
    }

    /** Also forgets the dials that no run feels at all. */
    private void probe() {
        RealVector lags = trials.lags(turned);
        probedAt = turned;
        changes.clear();
        if (Loss.of(lags) < LEAST_GAIN) {
            return;
        }
        play(dials.stream().flatMap(this::nearProbes).toList(), lags);
        play(
                dials.stream()
                        .filter(dial -> needsFarProbe(dial, lags))
                        .map(dial -> new Probe(dial, dial.clamped(FAR_PROBE)))
                        .toList(),
                lags);
        changes.values().removeIf(change -> change.getLInfNorm() == 0);
        dials.retainAll(changes.keySet().stream().map(Probe::dial).toList());
    }

    private List<Offer> offers() {
        RealVector lags = trials.lags(turned);
        List<RealVector> slopes = trials.slopes(turned);
        double least = Loss.of(Linear.rest(lags, slopes));
        List<Offer> offers = new ArrayList<>();
        changes.forEach((probe, change) -> {
            if (dials.contains(probe.dial()) && turned.at(probe.dial()) == probedAt.at(probe.dial())) {
                offer(probe, lags, change, slopes, least).ifPresent(offers::add);
            }
        });
        return offers;
    }

    private void play(List<Probe> probes, RealVector lags) {
        List<RealVector> probed = trials.lags(probes.stream()
                .map(probe -> turned.with(probe.dial(), probe.position()))
                .toList());
        for (int i = 0; i < probes.size(); i++) {
            changes.put(probes.get(i), probed.get(i).subtract(lags));
        }
    }

    private Stream<Probe> nearProbes(Dial dial) {
        double here = turned.at(dial);
        DoubleStream positions = dial.isThreshold()
                ? dial.stops().filter(stop -> Math.abs(stop - here) < FAR_PROBE)
                : turned.has(dial) ? DoubleStream.empty() : DoubleStream.of(PROBE, -PROBE);
        return positions
                .map(dial::clamped)
                .filter(position -> position != here)
                .mapToObj(position -> new Probe(dial, position));
    }

    /** Whether the hardware is slower than the near probe could make the model: by far, or since this cost is still hidden there. */
    private boolean needsFarProbe(Dial dial, RealVector lags) {
        RealVector near = changes.get(new Probe(dial, PROBE));
        if (near == null || near.getLInfNorm() == 0) {
            return false;
        }
        return lags.getMinValue() < (near.getLInfNorm() < CLEAR_EFFECT ? -CLEAR_EFFECT : -PROBE);
    }

    private Optional<Offer> offer(
            Probe probe, RealVector lags, RealVector change, List<RealVector> slopes, double least) {
        Dial dial = probe.dial();
        double position = probe.position();
        double share = 1;
        if (!dial.isThreshold()) {
            if (Linear.distinct(change, slopes).getNorm() < LEAST_SENSITIVITY * Math.abs(position)) {
                return Optional.empty();
            }
            List<RealVector> all =
                    Stream.concat(Stream.of(change), slopes.stream()).toList();
            share = dial.clamped(position * Linear.steps(lags, all).getEntry(0)) / position;
        }
        RealVector rest = Linear.rest(lags.add(change.mapMultiply(share)), slopes);
        double gain = least - Loss.of(rest);
        // From the slow side, the dial is the limit all the way to its place. From the other, it may have no slope to
        // follow.
        double start = position > 0 ? position * Math.max(1, Math.min(share, 3)) : position * Math.min(share, 1);
        return share > 0 && matters(gain, rest)
                ? Optional.of(new Offer(dial, start, Math.abs(position * share), gain))
                : Optional.empty();
    }

    /** A dial that was chosen early may have stood in for ones that came later. */
    private void dropIfNeedless(Dial dial) {
        Turned without = turned.without(dial);
        if (!shows(dial, turned)) {
            turned = trials.optimised(without, TRIALS);
            return;
        }
        double loss = trials.loss(turned);
        RealVector lags = trials.lags(turned);
        List<RealVector> slopes = new ArrayList<>(trials.slopes(turned));
        if (!dial.isThreshold()) {
            slopes.remove(turned.smooth().indexOf(dial));
        }
        if (!matters(Loss.of(Linear.rest(trials.lags(without), slopes)) - loss, lags)) {
            Turned refitted = trials.optimised(without, TRIALS);
            turned = matters(trials.loss(refitted) - loss, lags) ? turned : refitted;
        }
    }

    /** So a plateau that is 2% below the link's rate does not halve the rate of a slot that has plenty to spare. */
    private boolean shows(Dial dial, Turned fitted) {
        double needed = Math.min(CLEAR_EFFECT, LEAST_EFFECT + EFFECT_PER_TURN * Math.abs(fitted.at(dial)));
        return trials.change(fitted, dial, 0).getLInfNorm() >= needed;
    }

    private static boolean matters(double gain, RealVector lags) {
        double misses = Math.min(SIGNIFICANCE, (double) lags.getDimension() / FEW_POINTS);
        return gain
                > Math.max(
                        LEAST_GAIN,
                        misses * Fit.median(DoubleStream.of(lags.toArray()).map(Math::abs)));
    }
}
