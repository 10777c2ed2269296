package io.ibemu.verbs.kapi;

import io.ibemu.verbs.internal.policy.NetDimPolicy;
import io.ibemu.verbs.moderation.Moderator;

/** The way to {@code lib/dim} for a network driver, which sets its CQs' first moderation itself. */
public final class DimModule {
    private DimModule() {}

    /** net_dim for a receive CQ. */
    public static Moderator forReceives() {
        return NetDimPolicy.forReceives();
    }

    /** net_dim for a send CQ. */
    public static Moderator forSends() {
        return NetDimPolicy.forSends();
    }
}
