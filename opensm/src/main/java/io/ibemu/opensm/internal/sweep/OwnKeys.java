package io.ibemu.opensm.internal.sweep;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.module.Plugin;
import io.ibemu.core.kapi.module.Plugins;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.core.subnet.PortChoice;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.internal.options.OtherKeys;
import io.ibemu.opensm.paths.PathRule;
import io.ibemu.opensm.routing.RoutingEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The keys {@code PLUGIN.NAME} of one routing engine, path rule or port choice. It remembers which were asked for. */
public final class OwnKeys implements PathRule.Parameters {
    /**
     * A plug-in that may have keys.
     *
     * @param chooser the key whose list turns it on
     */
    private record Owner(String kind, String name, String chooser, boolean chosen, Consumer<OwnKeys> configure) {}

    private final String plugin;
    private final Options options;
    private final Set<String> asked = new TreeSet<>();

    public OwnKeys(String plugin, Options options) {
        this.plugin = plugin;
        this.options = options;
    }

    /** Refuses a bad value, and a key that its plug-in does not ask for. The key of one that is off may stay while several are compared. */
    public static void check(Options options, Notes notes) {
        List<String> chosenRules = RuleNames.of(options);
        List<String> keys = options.engineKeys();
        if (keys.isEmpty()) {
            return;
        }
        List<Owner> owners = owners(options, chosenRules);
        for (String key : keys) {
            String name = key.substring(0, key.lastIndexOf('.'));
            List<Owner> namesakes = owners.stream()
                    .filter(owner -> ModuleParameters.fold(owner.name()).equals(ModuleParameters.fold(name)))
                    .toList();
            if (!namesakes.isEmpty()) {
                new OwnKeys(namesakes.get(0).name(), options).require(namesakes, key, notes);
                continue;
            }
            String why = "'" + key + "' is not an OpenSM option, and no path rule and no routing engine is named '"
                    + name + "'; "
                    + Spelling.advice(name, owners.stream().map(Owner::name).toList());
            if (!options.isFromFile(key)) {
                throw new InputException(options.origin(key), why);
            }
            notes.add(options.origin(key), "OpenSM drops this line: " + why);
        }
    }

    @Override
    public int integer(String name, int fallback, int min, int max) {
        String key = ask(name);
        return options.text(key).isPresent() ? (int) options.number(key, min, max) : fallback;
    }

    @Override
    public boolean flag(String name, boolean fallback) {
        String key = ask(name);
        return options.text(key).isPresent() ? options.flag(key) : fallback;
    }

    @Override
    public String text(String name, String fallback) {
        return options.text(ask(name)).orElse(fallback);
    }

    private String ask(String name) {
        String key = (plugin + "." + name).toLowerCase(Locale.ROOT);
        asked.add(key);
        return key;
    }

    private static List<Owner> owners(Options options, List<String> chosenRules) {
        Plugins<RoutingEngine> engines = Routing.engines();
        List<String> chosenEngines = Routing.names(options, engines.names());
        List<Owner> owners = new ArrayList<>();
        for (Plugin<RoutingEngine> each : engines.all()) {
            String name = each.get().name();
            owners.add(new Owner(
                    "routing engine", name, "routing_engine", chosenEngines.contains(name), each.get()::configured));
        }
        for (Plugin<PathRule> each : RuleNames.rules().all()) {
            String name = each.get().name();
            owners.add(new Owner(
                    "path rule", name, OtherKeys.PATH_RULES, chosenRules.contains(name), each.get()::configured));
        }
        String chosenChoice = AdaptiveSettings.choice(options).get().name();
        for (Plugin<PortChoice> each : AdaptiveSettings.choices().all()) {
            String name = each.get().name();
            owners.add(new Owner(
                    "port choice", name, OtherKeys.PORT_CHOICE, name.equals(chosenChoice), each.get()::configured));
        }
        return owners;
    }

    /** An engine and a rule may have one name, and then share their keys. */
    private void require(List<Owner> owners, String key, Notes notes) {
        owners.forEach(owner -> owner.configure().accept(this));
        Owner first = owners.get(0);
        if (!asked.contains(key)) {
            throw new InputException(
                    options.origin(key),
                    "the " + first.kind() + " " + plugin + " has no key '" + key + "'; "
                            + (asked.isEmpty()
                                    ? "it has none of its own, so remove this one"
                                    : Spelling.advice(key, asked)));
        }
        if (owners.stream().noneMatch(Owner::chosen)) {
            notes.add(options.origin(key), key + " is ignored, since " + first.chooser() + " does not name " + plugin);
        }
    }
}
