package io.ibemu.core.kapi.module;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The parameters that a host passes to its kernel modules. It remembers which were read, so that a run can name the rest. */
public final class ModuleParameters {
    public static final ModuleParameters NONE = new ModuleParameters(List.of());

    /** One {@code name=value} of an {@code options} line. */
    public record Setting(String module, String name, String value, Origin origin) {
        /** Reads the value as the kernel does: decimal, 0x for hexadecimal, or a leading 0 for octal. */
        public long asLong(long min, long max) {
            try {
                long number = Long.decode(value);
                if (number >= min && number <= max) {
                    return number;
                }
            } catch (NumberFormatException e) {
                throw refuse("is not a whole number");
            }
            throw refuse("is outside " + min + " to " + max);
        }

        public int asInt() {
            return (int) asLong(Integer.MIN_VALUE, Integer.MAX_VALUE);
        }

        public boolean asBoolean() {
            return switch (value.toLowerCase(Locale.ROOT)) {
                case "", "1", "y", "yes", "on", "true" -> true;
                case "0", "n", "no", "off", "false" -> false;
                default -> throw refuse("is neither 0 nor 1");
            };
        }

        /** The error for a value with which the module would not load. */
        public InputException refuse(String why) {
            return new InputException(origin, this + " " + why + "; correct the value");
        }

        @Override
        public String toString() {
            return module + " " + name + "=" + value;
        }
    }

    private final List<Setting> settings;
    private final Set<Setting> read = new HashSet<>();

    /** Later settings override earlier ones. */
    public ModuleParameters(List<Setting> settings) {
        this.settings = List.copyOf(settings);
    }

    /** The last setting of a parameter, which is the one in force. */
    public Optional<Setting> find(String module, String name) {
        Setting last = null;
        for (Setting setting : settings) {
            if (setting.module().equals(module) && setting.name().equals(name)) {
                read.add(setting);
                last = setting;
            }
        }
        return Optional.ofNullable(last);
    }

    /** Takes a module's settings that it has not asked for by name, so that it can say what is wrong with them. */
    public List<Setting> takeRest(String module) {
        return settings.stream()
                .filter(setting -> setting.module().equals(module) && read.add(setting))
                .toList();
    }

    public List<Setting> all() {
        return settings;
    }

    public boolean wasRead(Setting setting) {
        return read.contains(setting);
    }
}
