package io.ibemu.harness.internal.input;

import io.ibemu.core.Inputs;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.module.Revisions;
import io.ibemu.core.kapi.names.HostSelector;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Topology;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.verbs.kapi.device.HostSettings;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.profile.DeviceProfiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The {@code [hosts]} table, and the {@code [[group]]} tables that add to it for some hosts. */
public final class HostPlan {
    private final DeviceProfiles profiles = new DeviceProfiles();
    private final Inputs inputs;
    private final Notes notes;
    private final HostKeys commonKeys;
    private final HostSettings common;
    private final List<Section> groups;
    private final Map<String, HostSettings> byHostName = new HashMap<>();
    private final List<HostSettings> all = new ArrayList<>();

    HostPlan(Section root, Revisions revisions, Inputs inputs, Notes notes) {
        this.inputs = inputs;
        this.notes = notes;
        commonKeys = HostKeys.read(root.table("hosts"), profiles, inputs, notes);
        common = settings(commonKeys, revisions);
        groups = root.tables("group");
    }

    /** The profile that the scenario gives to all hosts, if it does. */
    @Nullable
    DeviceProfile commonProfile() {
        return common.profile();
    }

    /** Reads the groups, which name hosts of the topology. Hosts that are in the same groups share their settings. */
    void resolveGroups(Topology topology) {
        if (groups.isEmpty()) {
            return;
        }
        HostSelector selector = new HostSelector(topology);
        Map<String, HostKeys> keysByHostName = new LinkedHashMap<>();
        for (Section group : groups) {
            group.find("name");
            Setting on = group.require("on");
            HostKeys own = HostKeys.read(group, profiles, inputs, notes);
            IdentityHashMap<HostKeys, HostKeys> sums = new IdentityHashMap<>();
            selector.select(on.text(), on.origin()).stream()
                    .map(endpoint -> endpoint.host().name())
                    .distinct()
                    .forEach(name -> keysByHostName.put(
                            name,
                            sums.computeIfAbsent(
                                    keysByHostName.getOrDefault(name, commonKeys), keys -> keys.followedBy(own))));
        }
        IdentityHashMap<HostKeys, HostSettings> made = new IdentityHashMap<>();
        keysByHostName.forEach((name, keys) ->
                byHostName.put(name, made.computeIfAbsent(keys, sum -> settings(sum, common.revisions()))));
    }

    public HostSettings of(Host host) {
        return byHostName.getOrDefault(host.name(), common);
    }

    /** Names the module parameters that no module of any host has read. */
    public void noteUnreadParameters() {
        Set<ModuleParameters.Setting> settled = new HashSet<>();
        for (HostSettings settings : all) {
            for (ModuleParameters.Setting setting : settings.parameters().all()) {
                if (settings.parameters().wasRead(setting)) {
                    settled.add(setting);
                }
            }
        }
        Map<List<Object>, List<ModuleParameters.Setting>> byLine = new LinkedHashMap<>();
        for (HostSettings settings : all) {
            for (ModuleParameters.Setting setting : settings.parameters().all()) {
                if (settled.add(setting)) {
                    byLine.computeIfAbsent(List.of(setting.origin(), setting.module()), none -> new ArrayList<>())
                            .add(setting);
                }
            }
        }
        for (List<ModuleParameters.Setting> unread : byLine.values()) {
            noteUnread(unread);
        }
    }

    private void noteUnread(List<ModuleParameters.Setting> ofOneLine) {
        ModuleParameters.Setting first = ofOneLine.get(0);
        String words = ofOneLine.stream()
                .map(setting -> setting.toString().substring(first.module().length()))
                .collect(Collectors.joining());
        String why = KernelModules.isKnown(first.module())
                ? "nothing in this run uses it"
                : "ibemu does not model that module";
        notes.add(first.origin(), first.module() + words + " is ignored: " + why);
    }

    private HostSettings settings(HostKeys keys, Revisions revisions) {
        HostSettings settings = keys.settings(revisions);
        all.add(settings);
        return settings;
    }
}
