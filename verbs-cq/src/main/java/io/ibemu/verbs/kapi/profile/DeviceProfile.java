package io.ibemu.verbs.kapi.profile;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.text.Quantities;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Named constants, read from lines of the form {@code topic.name = value # source}. A key that a profile does not set
 * comes from the file of its topic, which thereby also lists the keys that exist. Not thread-safe.
 */
public final class DeviceProfile {
    private static final String UNLIMITED = "unlimited";
    private static final String CYCLES = "cycles";
    private static final String CYCLES_PER_BYTE = "cycles/B";

    /** What a kind of card can do. A profile that does not say has what the built-in one of its device id has. */
    private static final Set<String> TRAITS = Set.of(
            "adapter.module",
            "adapter.reorder_packets",
            "adapter.congestion_control",
            "ipoib.enhanced",
            "ipoib.checksum_offload",
            "ipoib.large_send");

    /** One line. {@code source} says where the value comes from, or that it is an estimate. */
    public record Constant(String key, String value, String source, Origin origin) {}

    private final String name;
    private final Map<String, Constant> own;
    private final DeviceProfiles library;

    /** Its own constants and the defaults, as far as they have been asked for. */
    private final Map<String, Constant> inForce = new HashMap<>();

    private final Map<Class<?>, Object> parsed = new HashMap<>();

    DeviceProfile(String name, Map<String, Constant> own, DeviceProfiles library) {
        this.name = name;
        this.own = own;
        this.library = library;
    }

    public String name() {
        return name;
    }

    /** A copy with some constants replaced. */
    public DeviceProfile with(String newName, Collection<Constant> changes) {
        Map<String, Constant> changed = new LinkedHashMap<>(own);
        changes.forEach(constant -> changed.put(library.known(constant).key(), constant));
        return new DeviceProfile(newName, changed, library);
    }

    /** A component's constants, parsed once however many hosts share the profile. */
    public <T> T constants(Class<T> type, Function<DeviceProfile, T> parse) {
        Object constants = parsed.get(type);
        if (constants == null) {
            constants = parse.apply(this);
            parsed.put(type, constants);
        }
        return type.cast(constants);
    }

    public String text(String key) {
        return constant(key).value();
    }

    public boolean flag(String key) {
        String value = text(key);
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw refuse(key, "true or false");
        }
        return Boolean.parseBoolean(value);
    }

    public int count(String key, int min, int max) {
        double value = text(key).equalsIgnoreCase(UNLIMITED) ? max : number(key, min, max);
        if (value != Math.rint(value)) {
            throw refuse(key, "a whole number");
        }
        return (int) value;
    }

    public double number(String key, double min, double max) {
        return numberBefore("", key, min, max);
    }

    /** A time, given with a unit or in {@code cycles} of the host's clock. On an ideal device all times are 0. */
    public long picos(String key) {
        if (isIdeal(key)) {
            return 0;
        }
        long picos = text(key).toLowerCase(Locale.ROOT).endsWith(CYCLES)
                ? Math.round(numberBefore(CYCLES, key, 0, 1e9) * cyclePs())
                : Quantities.picos(text(key), constant(key).origin());
        if (picos > Time.SECOND) {
            throw refuse(key, "at most 1s");
        }
        return picos;
    }

    /** A {@link ByteRate}, given as a rate, in {@code cycles/B}, or as {@code unlimited}, which all are on an ideal device. */
    public long byteRate(String key) {
        if (isIdeal(key) || text(key).equalsIgnoreCase(UNLIMITED)) {
            return ByteRate.UNLIMITED;
        }
        double bitsPerSecond = text(key).endsWith(CYCLES_PER_BYTE)
                ? Byte.SIZE * (double) Time.SECOND / (numberBefore(CYCLES_PER_BYTE, key, 0, 1e3) * cyclePs())
                : (double) Quantities.bitsPerSecond(text(key), constant(key).origin());
        if (bitsPerSecond < 1e6) {
            throw refuse(key, "at least 1Mb/s");
        }
        return ByteRate.ofBitsPerSecond(bitsPerSecond);
    }

    /** A user can still give an ideal device one cost, by setting it. */
    private boolean isIdeal(String key) {
        return !own.containsKey(key) && flag("profile.ideal");
    }

    private double cyclePs() {
        return Time.NANOSECOND / number("host.clock_ghz", 0.1, 100);
    }

    private double numberBefore(String unit, String key, double min, double max) {
        String value = text(key);
        double number;
        try {
            String digits = value.substring(0, value.length() - unit.length()).toLowerCase(Locale.ROOT);
            number = digits.startsWith("0x") ? (double) Long.decode(digits) : Double.parseDouble(digits);
        } catch (NumberFormatException e) {
            number = Double.NaN;
        }
        if (number >= min && number <= max) {
            return number;
        }
        throw refuse(key, "a number from " + plain(min) + " to " + plain(max));
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    /** The line that is in force for a key. */
    public Constant constant(String key) {
        Constant constant = inForce.get(key);
        if (constant == null) {
            constant = own.containsKey(key) ? own.get(key) : fallback(key);
            inForce.put(key, Objects.requireNonNull(constant, key));
        }
        return constant;
    }

    private @Nullable Constant fallback(String key) {
        DeviceProfile kin = TRAITS.contains(key) ? library.ofDeviceId(count("adapter.device_id", 0, 0xffff)) : null;
        return kin != null && kin.own.containsKey(key)
                ? kin.own.get(key)
                : library.topicOf(key).get(key);
    }

    private InputException refuse(String key, String wanted) {
        return new InputException(constant(key).origin(), key + " is '" + text(key) + "'; make it " + wanted);
    }
}
