package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.Origin;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.profile.DeviceProfiles;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/** Set-ups that show how much a result rests on the constants of a device profile. */
final class Estimates {
    private Estimates() {}

    /** Each constant at half and at twice its value, under a label that says so. */
    static List<Variant> halvedAndDoubled(String device, List<String> keys) {
        return keys.stream()
                .flatMap(key -> Stream.of(0.5, 2.0).map(factor -> scaled(device, List.of(key), factor)))
                .toList();
    }

    /** Several constants at once. */
    static Variant scaled(String device, List<String> keys, double factor) {
        DeviceProfile profile = new DeviceProfiles().named(device, Origin.NONE);
        List<String> settings = keys.stream()
                .map(key -> key + "=" + scaled(profile.text(key), factor))
                .toList();
        return Variant.of(
                String.join(", ", settings),
                settings.stream().map(setting -> "hosts.profile." + setting).toArray(String[]::new));
    }

    /** A quantity such as {@code 400ns}, so many times as large. */
    private static String scaled(String quantity, double factor) {
        String unit = quantity.replaceFirst("[\\d.]+", "");
        BigDecimal number = new BigDecimal(quantity.substring(0, quantity.length() - unit.length()));
        return number.multiply(BigDecimal.valueOf(factor)).stripTrailingZeros().toPlainString() + unit;
    }
}
