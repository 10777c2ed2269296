package io.ibemu.harness.internal.input.command;

import io.ibemu.core.Notes;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The options that a workload's {@code option} keys set, in the place of what its command says.
 *
 * @param settings each under its option's name without dashes, the last to be set last
 */
public record Overrides(List<Setting> settings) {
    public static final Overrides NONE = new Overrides(List.of());

    public Overrides {
        settings = List.copyOf(settings);
    }

    /** Takes the keys of a table that nobody has asked for yet. */
    public static Overrides read(Section table) {
        List<Setting> settings = new ArrayList<>();
        for (String key : table.unasked()) {
            Setting value = table.require(key);
            settings.add(new Setting(key.replaceFirst("^--?", ""), value.text(), value.origin(), value.folder()));
        }
        return new Overrides(settings);
    }

    /** Those whose names pass a test. */
    public Overrides only(Predicate<String> name) {
        return new Overrides(
                settings.stream().filter(setting -> name.test(setting.key())).toList());
    }

    /** The same with 1 and 0 for true and false, for options that take their on or off as a value. */
    public Overrides withDigitsFor(Predicate<String> name) {
        return new Overrides(settings.stream()
                .map(setting -> name.test(setting.key()) && setting.text().matches("(?i)true|false")
                        ? setting.withText(setting.bool() ? "1" : "0")
                        : setting)
                .toList());
    }

    /** What messages call one of them. */
    public static String keyOf(Setting override) {
        return Scenario.OPTION_TABLE + "." + override.key();
    }

    /** Says that an option has given way to one of them that has another name. */
    public static void noteReplaced(String option, Setting override, Notes notes) {
        notes.add(override.origin(), keyOf(override) + " takes the place of " + option);
    }
}
