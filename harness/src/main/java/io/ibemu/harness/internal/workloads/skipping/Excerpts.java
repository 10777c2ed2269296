package io.ibemu.harness.internal.workloads.skipping;

import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Foretells a collective of very many messages from excerpts, each of which has other rounds of it. */
public final class Excerpts {
    /** With 99% confidence. */
    private static final double TOLERANCE = 0.02;

    /** A collective of this many messages is its own average: one iteration is within a percent of the next. */
    public static final long AMPLE_MESSAGES = 250_000;

    private final Rehearsal rehearsal;
    private final Rehearsal.Player player;
    private final double share;
    private final long iterations;
    private final double mostTrials;
    private final Consumer<Optional<Outcome>> whenDone;
    private final Scatter means = new Scatter();
    private @Nullable Outcome average;
    private @Nullable Leads leads;
    private int trials;

    /**
     * @param messages of the whole collective
     * @param share the part of its rounds that an excerpt has
     * @param iterations those that are timed
     * @param player takes the number of each excerpt as its trial
     */
    public Excerpts(
            Rehearsal rehearsal,
            long messages,
            double share,
            long iterations,
            Rehearsal.Player player,
            Consumer<Optional<Outcome>> whenDone) {
        this.rehearsal = rehearsal;
        this.share = share;
        this.iterations = iterations;
        this.player = player;
        this.whenDone = whenDone;
        mostTrials = Math.max(1, (double) AMPLE_MESSAGES / (double) messages) / share;
    }

    /** Plays them until they agree, or make up the whole and an ample number of messages. */
    public void play() {
        rehearsal.play(player, trials++, excerpt -> excerpt.ifPresentOrElse(this::add, () -> whenDone.accept(excerpt)));
    }

    private void add(Outcome excerpt) {
        means.add(excerpt.meanPs());
        Outcome all = average == null ? excerpt : average.towards(excerpt, 1.0 / trials);
        average = all;
        leads = leads == null ? new Leads(excerpt.ownPs.length) : leads;
        leads.add(excerpt);
        if ((means.isWithin(TOLERANCE) || trials >= mostTrials)
                && leads.areKnownWithin(TOLERANCE / 2 * all.meanPs() / share)) {
            whenDone.accept(Optional.of(all.times(1 / share).withLeads(leads.over(iterations))));
        } else {
            play();
        }
    }
}
