package io.ibemu.verbs.kapi;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.module.PluginChoice;
import io.ibemu.verbs.internal.driver.VerbsCq;
import io.ibemu.verbs.internal.poll.ModerationWork;
import io.ibemu.verbs.internal.poll.PolicyChoice;
import io.ibemu.verbs.kapi.device.IbCq;
import io.ibemu.verbs.kapi.device.ModeratedCq;
import io.ibemu.verbs.kapi.device.NamedModerator;
import io.ibemu.verbs.moderation.ModerationPolicy;

/** The way to the moderation policies for a driver that polls its own CQs. */
public final class DimModule {
    private DimModule() {}

    /** The policy that a key names, or else the driver's own. */
    public static PluginChoice<ModerationPolicy> choose(
            ModuleParameters parameters, String key, String fallback, Notes notes) {
        return new PluginChoice<>(PolicyChoice.KIND, parameters, key, fallback, notes);
    }

    /** Puts a CQ, which a core polls, under a moderator. */
    public static ModeratedCq moderate(IbCq cq, Cpu cpu, NamedModerator moderator) {
        return new ModerationWork((VerbsCq) cq, cpu, moderator, () -> {});
    }
}
