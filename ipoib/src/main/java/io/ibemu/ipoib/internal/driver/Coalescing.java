package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.module.PluginChoice;
import io.ibemu.verbs.kapi.DimModule;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.NamedModerator;
import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.ModerationPolicy;
import io.ibemu.verbs.moderation.Moderator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How an interface moderates its CQs: by a policy, unless {@code ethtool -C} has fixed the setting of its receive CQs. */
public final class Coalescing {
    private static final String OFF = "off";

    private final PluginChoice<ModerationPolicy> policy;
    private final @Nullable Moderation fixedReceives;

    Coalescing(Revision revision, Driver driver, ModuleParameters parameters, Notes notes) {
        String usual = driver == Driver.ENHANCED ? "net_dim" : OFF;
        policy = DimModule.choose(parameters, InterfaceSettings.TABLE + ".cq.moderation", usual, notes);
        if (hasPolicy() && revision != Revision.CURRENT) {
            throw lacking(
                    parameters.find(InterfaceSettings.TABLE, "cq.moderation").orElseThrow());
        }
        Optional<Integer> frames = read("rx_frames", Moderation.MAX_COUNT, revision, parameters);
        Optional<Integer> micros = read("rx_usecs", Moderation.MAX_PERIOD_US, revision, parameters);
        if (frames.isEmpty() && micros.isEmpty()) {
            fixedReceives = null;
        } else {
            // The key that is not set keeps the CQ's first value.
            Moderation first = ofPolicy(true).initial();
            fixedReceives = new Moderation(frames.orElse(first.count()), micros.orElse(first.periodUs()));
        }
    }

    /** The moderator of a new CQ. */
    NamedModerator newModerator(IbDevice device, boolean receives) {
        Moderation fixed = receives ? fixedReceives : null;
        if (device.moderates()) {
            return fixed == null
                    ? new NamedModerator(policy.name(), ofPolicy(receives))
                    : new NamedModerator("ethtool", () -> fixed);
        }
        if (fixed == null ? hasPolicy() : fixed.periodUs() > 0) {
            device.host()
                    .notes()
                    .add("ipoib " + (fixed == null ? policy.name() : "rx_usecs") + " has no effect on "
                            + device.profile().name() + ", which has no CQ moderation");
        }
        return NamedModerator.OFF;
    }

    private boolean hasPolicy() {
        return !policy.name().equals(OFF);
    }

    private Moderator ofPolicy(boolean receives) {
        return policy.plugin().get().newNetworkModerator(receives, policy::integer);
    }

    private static Optional<Integer> read(String key, int max, Revision revision, ModuleParameters parameters) {
        return parameters.find(InterfaceSettings.TABLE, key).map(setting -> {
            int value = (int) setting.asLong(0, max);
            if (value > 0 && revision != Revision.CURRENT) {
                throw lacking(setting);
            }
            return value;
        });
    }

    private static InputException lacking(ModuleParameters.Setting setting) {
        return InterfaceSettings.needsCurrent(setting, "has no moderation");
    }
}
