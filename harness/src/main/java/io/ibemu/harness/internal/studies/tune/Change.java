package io.ibemu.harness.internal.studies.tune;

import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.input.scenario.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.tomlj.Toml;

/**
 * One position of a knob, as a scenario spells it and as a cluster does.
 *
 * @param settings scenario keys with their values; an empty value removes the key
 */
record Change(Map<String, String> settings, Target target, List<String> lines) {
    /** Where the lines go. */
    enum Target {
        MODPROBE("modprobe.d", "/etc/modprobe.d/ibemu.conf on each host; then reload the module"),
        OPENSM("opensm.conf", "opensm.conf; try it with 'ibemu check', then restart OpenSM"),
        SHELL("shell", "as root on each host, with its own device's name, after each boot");

        final String label;
        final String instruction;

        Target(String label, String instruction) {
            this.label = label;
            this.instruction = instruction;
        }
    }

    private static final String HOSTS = "hosts.";

    static Change module(String module, String parameter, Object value) {
        return new Change(
                Map.of(HOSTS + module + "." + parameter, value.toString()),
                Target.MODPROBE,
                List.of("options " + module + " " + parameter + "=" + value));
    }

    static Change opensm(String key, String value) {
        return new Change(Map.of("opensm." + key, value), Target.OPENSM, List.of(key + " " + value));
    }

    static Change command(String key, Object value, String... lines) {
        return new Change(Map.of(key, value.toString()), Target.SHELL, List.of(lines));
    }

    /** This change, with one more scenario key that the same lines bring about. */
    Change and(String key, Object value) {
        Map<String, String> more = new TreeMap<>(settings);
        more.put(key, value.toString());
        return new Change(more, target, lines);
    }

    /** Such as "opensm.routing_engine=ftree". */
    String name() {
        return settings.entrySet().stream()
                .filter(setting -> !setting.getValue().isEmpty())
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .collect(Collectors.joining(" "));
    }

    /** The lines are for every host, so they also replace what a group of hosts had for itself. */
    Scenario apply(Scenario scenario) {
        List<String> hostTables = new ArrayList<>();
        for (Section group : scenario.open().tables("group")) {
            hostTables.add(Toml.joinKeyPath(List.of("group", group.string("name", "" + (hostTables.size() + 1))))
                    + ".");
        }
        hostTables.add(HOSTS);
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            String key = setting.getKey();
            List<String> keys = key.startsWith(HOSTS)
                    ? hostTables.stream()
                            .map(table -> table + key.substring(HOSTS.length()))
                            .toList()
                    : List.of(key);
            for (String each : keys) {
                scenario = setting.getValue().isEmpty()
                        ? scenario.without(each)
                        : scenario.with(each, setting.getValue(), Origin.NONE);
            }
        }
        return scenario;
    }
}
