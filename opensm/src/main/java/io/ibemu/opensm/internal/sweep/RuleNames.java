package io.ibemu.opensm.internal.sweep;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.module.Plugins;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.internal.options.OtherKeys;
import io.ibemu.opensm.paths.PathRule;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the path rules that the options name. */
public final class RuleNames {
    private RuleNames() {}

    public static Plugins<PathRule> rules() {
        return Plugins.load(PathRule.class, PathRule::name);
    }

    /** The rules in {@code path_rules}, as they spell themselves. An unknown one is an error. */
    public static List<String> of(Options options) {
        Optional<String> list = options.text(OtherKeys.PATH_RULES);
        if (list.isEmpty()) {
            return List.of();
        }
        Plugins<PathRule> rules = rules();
        return Stream.of(list.get().split("[,\\s]+", -1))
                .filter(name -> !name.isEmpty() && !name.equalsIgnoreCase("none"))
                .map(name -> rules.find(name)
                        .orElseThrow(() -> new InputException(
                                options.origin(OtherKeys.PATH_RULES),
                                "'" + name + "' is not a path rule; " + Spelling.advice(name, rules.names())))
                        .get()
                        .name())
                .toList();
    }
}
