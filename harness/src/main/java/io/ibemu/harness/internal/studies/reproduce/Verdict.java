package io.ibemu.harness.internal.studies.reproduce;

import java.util.List;
import java.util.Locale;

/** How far a patch's claim is borne out. */
public enum Verdict {
    HOLDS("the claimed gain appears in every set-up, and costs little"),
    PARTLY("the claimed gain appears only in some set-ups, only against some baseline, or at a cost"),
    NOT_SEEN("the claimed gain appears in no set-up"),
    ASSUMED("the gain follows from an estimated constant, and so tests nothing");

    /** A cost counts once a figure is a tenth worse. */
    private static final double BEARABLE_GAIN = 0.9;

    private final String meaning;

    Verdict(String meaning) {
        this.meaning = meaning;
    }

    static Verdict of(Experiment.Claim claim, List<Outcome.Comparison> comparisons) {
        if (claim.assumed()) {
            return ASSUMED;
        }
        if (comparisons.stream().allMatch(each -> each.gainHigh() < claim.leastGain())) {
            return NOT_SEEN;
        }
        boolean everywhere = comparisons.stream().allMatch(each -> each.gainLow() >= claim.leastGain());
        boolean cheap = comparisons.stream()
                .flatMap(each -> each.costs().stream())
                .allMatch(cost -> cost.gain() >= BEARABLE_GAIN);
        return everywhere && cheap ? HOLDS : PARTLY;
    }

    /** The name in results. */
    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    String meaning() {
        return meaning;
    }
}
