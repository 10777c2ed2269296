package io.ibemu.verbs.internal.poll;

import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.module.PluginChoice;
import io.ibemu.verbs.kapi.device.HostSettings;
import io.ibemu.verbs.moderation.ModerationPolicy;
import io.ibemu.verbs.moderation.Moderator;
import io.ibemu.verbs.moderation.PollContext;
import java.util.Optional;

/** The moderation policy of a host's kernel CQs: the one that {@code cq.moderation} names, or else that of its revision. */
public final class PolicyChoice {
    private static final String OFF = "off";

    public static final PluginChoice.Kind<ModerationPolicy> KIND = new PluginChoice.Kind<>(
            ModerationPolicy.class, "moderation policy", ModerationPolicy::name, (policy, parameters) -> {
                policy.newModerator(PollContext.SOFTIRQ, parameters::integer);
                policy.newModerator(PollContext.WORKQUEUE, parameters::integer);
                policy.newNetworkModerator(true, parameters::integer);
                policy.newNetworkModerator(false, parameters::integer);
            });

    private final PluginChoice<ModerationPolicy> policy;

    PolicyChoice(HostSettings settings, Notes notes) {
        ModuleParameters parameters = settings.parameters();
        boolean named = parameters.find("cq", "moderation").isPresent();
        Optional<ModuleParameters.Setting> useAm = parameters.find("ib_core", "use_am");
        Revision revision = settings.revisions().of(Mechanism.CQ_MODERATION);
        if (useAm.isPresent() && (named || revision != Revision.PATCH)) {
            String why = named
                    ? "hosts.cq.moderation overrides it"
                    : "only the 'patch' revision of cq-moderation has it; set hosts.cq.moderation to \"off\" or \"rdma_dim\"";
            useAm.get().passOver(why, notes);
        }
        policy = new PluginChoice<>(KIND, parameters, "cq.moderation", named ? OFF : defaultOf(revision, useAm), notes);
    }

    String name() {
        return policy.name();
    }

    boolean isOff() {
        return name().equals(OFF);
    }

    Moderator newModerator(PollContext context) {
        return policy.plugin().get().newModerator(context, policy::integer);
    }

    private static String defaultOf(Revision revision, Optional<ModuleParameters.Setting> useAm) {
        return switch (revision) {
            case BEFORE -> OFF;
            case PATCH -> useAm.map(ModuleParameters.Setting::asBoolean).orElse(true) ? "blk_dim" : OFF;
            case CURRENT -> "rdma_dim";
        };
    }
}
