package io.ibemu.core.kapi.module;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.core.plugin.PluginParameters;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The plug-in that a host's settings choose for one decision of a driver, and that plug-in's own settings. */
public final class PluginChoice<T> implements PluginParameters {
    /**
     * A kind of plug-in.
     *
     * @param title what messages call one, such as "moderation policy"
     * @param start starts one and drops what it made, which shows the keys that it asks for
     */
    public record Kind<T>(
            Class<T> service, String title, Function<T, String> name, BiConsumer<T, PluginParameters> start) {}

    private final Kind<T> kind;
    private final ModuleParameters parameters;
    private final String table;
    private final String prefix;
    private final Plugin<T> plugin;

    /**
     * Refuses a bad name or value now, and not when the plug-in is first needed. A driver reads its own keys of the same table
     * first, since those that are left are taken for keys of plug-ins.
     *
     * @param key the one that names the plug-in, such as {@code cq.moderation}; the plug-in's own keys stand beside it
     * @param fallback the name of the plug-in where that key is not set
     */
    public PluginChoice(Kind<T> kind, ModuleParameters parameters, String key, String fallback, Notes notes) {
        this.kind = kind;
        this.parameters = parameters;
        table = key.substring(0, key.indexOf('.'));
        prefix = key.substring(table.length() + 1, key.lastIndexOf('.') + 1);
        String chooser = key.substring(key.lastIndexOf('.') + 1);
        Optional<ModuleParameters.Setting> named = find(chooser);
        String name = named.map(ModuleParameters.Setting::value).orElse(fallback);
        Plugins<T> all = Plugins.load(kind.service(), kind.name());
        plugin = all.find(name)
                .orElseThrow(() -> new InputException(
                        named.map(ModuleParameters.Setting::origin).orElse(Origin.NONE),
                        "unknown " + kind.title() + " '" + name + "'; " + Spelling.advice(name, all.names())));
        kind.start().accept(plugin.get(), this);
        for (ModuleParameters.Setting rest : parameters.takeRest(table, prefix)) {
            requireOwner(rest, chooser, all);
            rest.passOver(
                    "the " + kind.title() + " " + name() + " has no such key; hosts." + key + " chooses another",
                    notes);
        }
    }

    public Plugin<T> plugin() {
        return plugin;
    }

    /** As the plug-in spells it. */
    public String name() {
        return kind.name().apply(plugin.get());
    }

    @Override
    public int integer(String name, int fallback, int min, int max) {
        return find(name).map(setting -> (int) setting.asLong(min, max)).orElse(fallback);
    }

    private Optional<ModuleParameters.Setting> find(String name) {
        return parameters.find(table, prefix + ModuleParameters.fold(name));
    }

    /** Another plug-in's key may stay while plug-ins are compared. A key of none is a slip. */
    private void requireOwner(ModuleParameters.Setting setting, String chooser, Plugins<T> all) {
        Set<String> keys = new TreeSet<>(Set.of(chooser));
        for (Plugin<T> each : all.all()) {
            kind.start().accept(each.get(), (name, fallback, min, max) -> {
                keys.add(ModuleParameters.fold(name));
                return fallback;
            });
        }
        String name = setting.name().substring(prefix.length());
        if (!keys.contains(name)) {
            throw new InputException(
                    setting.origin(),
                    "no " + kind.title() + " has the key " + name + "; " + Spelling.advice(name, keys));
        }
    }
}
