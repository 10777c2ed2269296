package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.Resource;

/** What is made in a context. */
abstract class Member implements Resource {
    final UserContext context;

    Member(UserContext context) {
        this.context = context;
    }

    @Override
    public final boolean belongsTo(Object owner) {
        return owner == context;
    }
}
