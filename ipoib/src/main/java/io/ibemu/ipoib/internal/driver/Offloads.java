package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The features of {@code ethtool -K} that are on. Each is, wherever it can be.
 *
 * @param largeSend whether the adapter cuts TCP's data into segments
 * @param gro whether a flow's segments are joined before they go to IP
 * @param turnedOff the keys of those that could be on and are not
 */
public record Offloads(boolean txChecksum, boolean rxChecksum, boolean largeSend, boolean gro, List<String> turnedOff) {
    static Offloads read(
            Revision revision, boolean connected, ModuleParameters parameters, DeviceProfile profile, Notes notes) {
        String lacksAll = revision != Revision.CURRENT ? "the driver of 2006" : connected ? "connected mode" : "";
        String lacksChecksums = orAdapter(lacksAll, "ipoib.checksum_offload", profile);
        List<String> off = new ArrayList<>();
        boolean txChecksum = isOn("tx_checksum", lacksChecksums, parameters, notes, off);
        String lacksLargeSend = orAdapter(lacksChecksums, "ipoib.large_send", profile);
        return new Offloads(
                txChecksum,
                isOn("rx_checksum", lacksChecksums, parameters, notes, off),
                isOn(
                        "tso",
                        lacksLargeSend.isEmpty() && !txChecksum ? "an interface without tx_checksum" : lacksLargeSend,
                        parameters,
                        notes,
                        off),
                isOn("gro", lacksAll, parameters, notes, off),
                off);
    }

    private static String orAdapter(String lacking, String capability, DeviceProfile profile) {
        return profile.flag(capability) || !lacking.isEmpty() ? lacking : profile.name();
    }

    /** @param lacking what does not have the feature; empty if it is there */
    private static boolean isOn(
            String key, String lacking, ModuleParameters parameters, Notes notes, List<String> off) {
        Optional<ModuleParameters.Setting> setting = parameters.find(InterfaceSettings.TABLE, key);
        boolean wanted = setting.map(Offloads::isOn).orElse(true);
        if (wanted && !lacking.isEmpty()) {
            setting.ifPresent(given -> given.passOver(lacking + " does not have it", notes));
        } else if (!wanted && lacking.isEmpty()) {
            off.add(key);
        }
        return wanted && lacking.isEmpty();
    }

    /** These are no module parameters, of which only the first letter would count. */
    private static boolean isOn(ModuleParameters.Setting setting) {
        return switch (setting.value().toLowerCase(Locale.ROOT)) {
            case "on", "true", "1" -> true;
            case "off", "false", "0" -> false;
            default -> throw setting.refuse("is neither on nor off");
        };
    }
}
