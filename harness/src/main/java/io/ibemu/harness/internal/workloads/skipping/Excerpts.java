package io.ibemu.harness.internal.workloads.skipping;

import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Foretells a collective of very many messages from excerpts, each of which has other rounds of it, or all. */
public final class Excerpts {
    /** With 99% confidence. */
    private static final double TOLERANCE = 0.02;

    /** Whole iterations are so large that two will do, if they are this close. */
    private static final double CLOSE = 0.01;

    /** With fewer, all may well miss a stall that comes a few times in an iteration. */
    private static final int LEAST_EXCERPTS = 4;

    private final Rehearsal rehearsal;
    private final Rehearsal.Player player;
    private final double share;
    private final long iterations;
    private final Consumer<Optional<Outcome>> whenDone;
    private final Scatter means = new Scatter();
    private @Nullable Outcome average;
    private @Nullable Leads leads;
    private int trials;

    /**
     * @param share the part of the rounds that an excerpt has
     * @param iterations those that are timed
     * @param player takes the number of each excerpt as its trial
     */
    public Excerpts(
            Rehearsal rehearsal,
            double share,
            long iterations,
            Rehearsal.Player player,
            Consumer<Optional<Outcome>> whenDone) {
        this.rehearsal = rehearsal;
        this.share = share;
        this.iterations = iterations;
        this.player = player;
        this.whenDone = whenDone;
    }

    public static int leastTrials(double share) {
        return share < 1 ? LEAST_EXCERPTS : 2;
    }

    /** Plays them until they agree, or have as many rounds as the timed iterations. */
    public void play() {
        rehearsal.play(player, trials++, excerpt -> excerpt.ifPresentOrElse(this::add, () -> whenDone.accept(excerpt)));
    }

    private void add(Outcome excerpt) {
        boolean areTwoAndClose = trials == 2
                && average != null
                && Math.abs(excerpt.meanPs() - average.meanPs()) <= CLOSE * excerpt.meanPs();
        means.add(excerpt.meanPs());
        Outcome all = average == null ? excerpt : average.towards(excerpt, 1.0 / trials);
        average = all;
        leads = leads == null ? new Leads(excerpt.ownPs.length) : leads;
        leads.add(excerpt);
        boolean suffice = areTwoAndClose || means.isWithin(TOLERANCE) || trials * share >= (double) iterations;
        if (suffice && trials >= leastTrials(share)) {
            whenDone.accept(Optional.of(all.times(1 / share).withLeads(leads.over(iterations))));
        } else {
            play();
        }
    }
}
