package io.ibemu.verbs.internal.poll;

import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.internal.driver.VerbsCq;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A run over a CQ, in steps that a task prices and then lands. It polls a batch at a time, and ends after the first batch
 * that is not full or when its budget is spent.
 */
public final class PollRun {
    /** A budget without limit. */
    public static final int UNLIMITED = -1;

    private final VerbsCq cq;
    private final CompletionHandler handler;
    private final long pollPs;
    private final long armPs;
    private final Completion[] batch;
    private final @Nullable Track track;
    private int budget;
    private int completions;
    private long bytes;
    private int polled;
    private int next;
    private boolean abandoned;

    PollRun(VerbsCq cq, CompletionHandler handler, int batchSize, long armPs) {
        this.cq = cq;
        this.handler = handler;
        this.armPs = armPs;
        pollPs = cq.device().costs().pollPs();
        track = cq.device().machine().track(() -> cq.name() + " poll");
        batch = new Completion[batchSize];
        Arrays.setAll(batch, i -> new Completion());
    }

    /** Starts a step, polling if the last batch is used up, and returns its CPU time. */
    public long price() {
        if (abandoned) {
            return 0;
        }
        long costPs = 0;
        if (next == polled) {
            next = 0;
            polled = cq.poll(batch, budget - completions);
            costPs = Math.max(1, polled) * pollPs;
        }
        if (next < polled) {
            costPs += handler.costPs(batch[next]);
        }
        boolean arms = polled < batch.length && next + 1 >= polled && completions + 1 < budget;
        return costPs + (arms ? armPs : 0);
    }

    /** Handles the step's completion, if it has one, and tells whether the run goes on. */
    public boolean land() {
        if (!abandoned && next < polled) {
            Completion completion = batch[next++];
            completions++;
            bytes += completion.bytes;
            handler.handle(completion);
        }
        boolean goesOn = !abandoned && (next < polled || (polled == batch.length && completions < budget));
        if (track != null && !goesOn) {
            track.with("completions", completions)
                    .with("budget_spent", completions == budget)
                    .end();
        }
        return goesOn;
    }

    /** Those handled so far. */
    public int completions() {
        return completions;
    }

    long bytes() {
        return bytes;
    }

    void start(int newBudget) {
        budget = newBudget == UNLIMITED ? Integer.MAX_VALUE : newBudget;
        completions = 0;
        bytes = 0;
        if (track != null) {
            track.begin("poll run");
        }
    }

    /** The CQ is freed: no handler runs from now on. */
    void abandon() {
        abandoned = true;
    }
}
