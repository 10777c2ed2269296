package io.ibemu.harness.internal.studies.fit;

import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.core.Origin;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.profile.DeviceProfile.Constant;
import io.ibemu.verbs.kapi.profile.DeviceProfiles;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The profile that a fit starts from, and the link between the two hosts.
 *
 * @param device a built-in name or a path, as the user gave it
 * @param isLinkStated whether the user named the link, by the option or in a file of their own
 * @param lines those that say the same in a new file: the name that it extends, or all of the user's own
 */
public record Base(
        String device,
        DeviceProfile profile,
        LinkRate link,
        boolean isLinkStated,
        Map<String, Constant> lines,
        Inputs inputs) {
    static final String LINK_KEY = "adapter.link";

    private static final Origin DEVICE = Origin.of("--device");
    private static final Origin LINK = Origin.of("--link");

    /** Takes what the user gave. Without a link, it is the profile's own. */
    public static Base of(String device, @Nullable String link, Inputs inputs) {
        DeviceProfiles profiles = new DeviceProfiles();
        boolean isFile = DeviceProfiles.isFile(device);
        DeviceProfile profile = isFile ? profiles.read(inputs, Path.of(device)) : profiles.named(device, DEVICE);
        if (profile.flag("profile.ideal")) {
            throw new InputException(DEVICE, "an ideal device has no costs to fit; name the adapter, as in connectx-6");
        }
        Map<String, Constant> lines = isFile
                ? DeviceProfiles.linesOf(inputs, Path.of(device))
                : Map.of(DeviceProfiles.EXTENDS, new Constant(DeviceProfiles.EXTENDS, profile.name(), "", DEVICE));
        Constant usual = profile.constant(LINK_KEY);
        LinkRate rate = link == null ? rate(usual.value(), usual.origin()) : rate(link, LINK);
        Base base = new Base(device, profile, rate, link != null || lines.containsKey(LINK_KEY), lines, inputs);
        if (base.isOmniPath() != (rate.speed() == LinkSpeed.OPA)) {
            throw new InputException(
                    link == null ? usual.origin() : LINK,
                    profile.name() + " has no link of " + rate
                            + "; OPA goes with omni-path-100, and the other speeds with the other devices");
        }
        return base;
    }

    Base on(LinkRate other) {
        return new Base(device, profile, other, isLinkStated, lines, inputs);
    }

    boolean isOmniPath() {
        return profile.text("adapter.driver").equalsIgnoreCase("hfi1");
    }

    private static LinkRate rate(String text, Origin origin) {
        return LinkRate.parse(text)
                .orElseThrow(() -> new InputException(
                        origin,
                        "'" + text + "' is no link rate; give a width and a speed, as in 4xEDR, 2xHDR or 4xOPA"));
    }
}
