package io.ibemu.verbs.kapi.profile;

import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Quotes;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Node;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds profiles by name, file or device id, and reads each once. Not thread-safe. */
public final class DeviceProfiles {
    public static final List<String> BUILT_IN = List.of(
            "tavor",
            "connectx-2",
            "connectx-3",
            "connectx-4",
            "connectx-5",
            "connectx-5-ex",
            "connectx-6",
            "connectx-7",
            "connectx-8",
            "omni-path-100",
            "ideal");

    /** Each module brings the constants of its own drivers. Under META-INF, no module hides them from the others. */
    private static final String FOLDER = "META-INF/ibemu/profiles/";

    public static final String EXTENDS = "extends";
    public static final String FORMAT_KEY = "profile.format";

    /** The version of the file format. */
    public static final String FORMAT = "1";

    private final Map<String, DeviceProfile> byName = new HashMap<>();
    private final Map<String, Map<String, DeviceProfile.Constant>> topics = new HashMap<>();

    /** The guesses that have been noted, so that thousands of like adapters do not each spell theirs out. */
    private final Set<List<Object>> guesses = new HashSet<>();

    public DeviceProfile named(String name, Origin origin) {
        String lowerCase = name.strip().toLowerCase(Locale.ROOT);
        DeviceProfile profile = byName.get(lowerCase);
        if (profile == null) {
            if (!BUILT_IN.contains(lowerCase)) {
                throw new InputException(
                        origin, "no device is named '" + name + "'; " + Spelling.advice(name, BUILT_IN));
            }
            TextFile file = resource(lowerCase + ".profile")
                    .orElseThrow(() -> new InputException(
                            origin,
                            "the profile " + lowerCase
                                    + " comes with the driver 'hfi1'; put its module on the class path"));
            profile = new DeviceProfile(lowerCase, parse(file), this);
            byName.put(lowerCase, profile);
        }
        return profile;
    }

    /** A user's profile. It lists what differs from the built-in one that it {@code extends}, or from the defaults. */
    public DeviceProfile read(Inputs inputs, Path file) {
        Map<String, DeviceProfile.Constant> constants = linesOf(inputs, file);
        if (constants.isEmpty()) {
            throw new InputException(
                    Origin.of(file), "the profile is empty; start it with a line such as 'extends = connectx-5'");
        }
        DeviceProfile.Constant parent = constants.remove(EXTENDS);
        DeviceProfile base =
                parent != null ? named(parent.value(), parent.origin()) : new DeviceProfile("", Map.of(), this);
        return base.with(String.valueOf(file.getFileName()), constants.values());
    }

    /** What a user's profile itself sets, {@link #EXTENDS} included, by key and in its order. */
    public static Map<String, DeviceProfile.Constant> linesOf(Inputs inputs, Path file) {
        return parse(TextFile.read(inputs, file, TextFile.SMALL_LIMIT_BYTES));
    }

    /** Whether what a user gave as a device is a path, and no built-in name. */
    public static boolean isFile(String device) {
        return device.contains(".") || device.contains("/");
    }

    /** The profile for an adapter's device id or, with a note, the nearest by the speed of its card. */
    public DeviceProfile of(Node adapter, Notes notes) {
        int deviceId = adapter.info().deviceId();
        String name = nameByDeviceId(deviceId);
        if (name == null) {
            LinkSpeed speed = adapter.card().bestRate().speed();
            // The first cards of the mlx5 driver have the constants of connectx-4, however slow their switch is.
            boolean mlx5OnOldLinks = adapter.description().contains(" mlx5_") && speed.compareTo(LinkSpeed.EDR) < 0;
            name = mlx5OnOldLinks ? "connectx-4" : nameBySpeed(speed);
            if (guesses.add(List.of(notes, deviceId, speed, name))) {
                notes.add((deviceId == 0
                                ? "adapters with no device id"
                                : "adapters with device id 0x" + Integer.toHexString(deviceId))
                        + " on " + speed + " links are taken for " + name + "; set hosts.device to choose another");
            }
        }
        return named(name, Origin.NONE);
    }

    /** The built-in profile for a device id, if there is one. */
    @Nullable
    DeviceProfile ofDeviceId(int deviceId) {
        String name = nameByDeviceId(deviceId);
        return name == null ? null : named(name, Origin.NONE);
    }

    /** Checks that a user's constant has a key that exists. */
    DeviceProfile.Constant known(DeviceProfile.Constant constant) {
        Set<String> keys = topicOf(constant.key()).keySet();
        if (!keys.contains(constant.key())) {
            String advice = keys.isEmpty()
                    ? "keys look like pcie.rate or host.clock_ghz"
                    : Spelling.advice(constant.key(), keys);
            throw new InputException(constant.origin(), "a profile has no key '" + constant.key() + "'; " + advice);
        }
        return constant;
    }

    /** The defaults of all keys with the same first word as this one. */
    Map<String, DeviceProfile.Constant> topicOf(String key) {
        String topic = key.substring(0, Math.max(0, key.indexOf('.')));
        Map<String, DeviceProfile.Constant> constants = topics.get(topic);
        if (constants == null) {
            constants = resource("defaults/" + topic + ".profile")
                    .map(DeviceProfiles::parse)
                    .orElse(Map.of());
            topics.put(topic, constants);
        }
        return constants;
    }

    /** PCI device ids, as in the pci.ids database. */
    private static @Nullable String nameByDeviceId(int deviceId) {
        return switch (deviceId) {
            case 0x5a44 -> "tavor";
            case 0x6340, 0x634a, 0x6354, 0x6732, 0x673c, 0x6746, 0x6778 -> "connectx-2";
            case 0x1003, 0x1007 -> "connectx-3";
            case 0x1011, 0x1013 -> "connectx-4";
            case 0x1017, 0xa2d2 -> "connectx-5";
            case 0x1019 -> "connectx-5-ex";
            case 0x101b, 0xa2d6 -> "connectx-6";
            case 0x1021, 0xa2dc -> "connectx-7";
            case 0x1023 -> "connectx-8";
            case 0x24f0, 0x24f1 -> "omni-path-100";
            default -> null;
        };
    }

    private static String nameBySpeed(LinkSpeed speed) {
        return switch (speed) {
            case SDR, DDR, QDR -> "connectx-2";
            case FDR10, FDR -> "connectx-3";
            case EDR -> "connectx-5";
            case HDR -> "connectx-6";
            case NDR -> "connectx-7";
            case XDR, UNLIMITED -> "connectx-8";
            case OPA -> "omni-path-100";
        };
    }

    private static Map<String, DeviceProfile.Constant> parse(TextFile file) {
        Map<String, DeviceProfile.Constant> constants = new LinkedHashMap<>();
        file.forEachLine((line, origin) -> {
            int comment = line.indexOf('#');
            String setting = comment < 0 ? line : line.substring(0, comment);
            int equals = setting.indexOf('=');
            if (equals > 0) {
                String key = setting.substring(0, equals).strip().toLowerCase(Locale.ROOT);
                String source = comment < 0 ? "" : line.substring(comment + 1).strip();
                String value = Quotes.strip(setting.substring(equals + 1).strip());
                if (!key.equals(FORMAT_KEY)) {
                    constants.put(key, new DeviceProfile.Constant(key, value, source, origin));
                } else if (!value.equals(FORMAT)) {
                    throw new InputException(
                            origin,
                            "a profile of format '" + value + "', and this ibemu reads format " + FORMAT
                                    + "; use a later ibemu");
                }
            } else if (!setting.isBlank()) {
                throw new InputException(
                        origin, "this is not a line of a profile; write 'key = value', or start a comment with #");
            }
        });
        return constants;
    }

    private static Optional<TextFile> resource(String name) {
        try (InputStream in = DeviceProfiles.class.getClassLoader().getResourceAsStream(FOLDER + name)) {
            return in == null
                    ? Optional.empty()
                    : Optional.of(new TextFile(name, new String(in.readAllBytes(), StandardCharsets.UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
