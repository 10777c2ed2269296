package io.ibemu.verbs.internal.policy;

import io.ibemu.verbs.moderation.ModerationPolicy;
import io.ibemu.verbs.moderation.Moderator;
import io.ibemu.verbs.moderation.PollContext;

/** lean_dim, which is ibemu's own and not Linux's. */
public final class LeanDimPolicy implements ModerationPolicy {
    private static final int DEFAULT_WINDOW_COMPLETIONS = 128;

    @Override
    public String name() {
        return "lean_dim";
    }

    @Override
    public Moderator newModerator(PollContext context, Parameters parameters) {
        return new LeanDim(parameters.integer("window", DEFAULT_WINDOW_COMPLETIONS, 1, Dim.MAX_WINDOW));
    }
}
