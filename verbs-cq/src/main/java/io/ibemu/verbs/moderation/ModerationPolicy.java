package io.ibemu.verbs.moderation;

import io.ibemu.core.plugin.PluginParameters;

/** A way to moderate CQs. It is found through {@link java.util.ServiceLoader}, so it needs a public constructor without arguments. */
public interface ModerationPolicy {
    /** A host's {@code cq.NAME} settings, or for the CQs of IPoIB its {@code ipoib.cq.NAME}. */
    @FunctionalInterface
    interface Parameters extends PluginParameters {}

    /** What {@code hosts.cq.moderation} calls it. Letter case is ignored, and a dash matches an underscore. */
    String name();

    /** The state for one CQ. It is also called once when a host starts, so that bad parameters are refused early. */
    Moderator newModerator(PollContext context, Parameters parameters);

    /**
     * The state for one CQ of an IPoIB interface, which {@code hosts.ipoib.cq.moderation} chooses. NAPI polls it in a softirq, and
     * a run is one poll.
     *
     * @param receives whether it is a receive CQ or a send CQ
     */
    default Moderator newNetworkModerator(boolean receives, Parameters parameters) {
        return newModerator(PollContext.SOFTIRQ, parameters);
    }
}
