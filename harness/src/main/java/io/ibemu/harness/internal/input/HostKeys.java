package io.ibemu.harness.internal.input;

import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.module.Revisions;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.verbs.kapi.device.HostSettings;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.profile.DeviceProfiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that {@code [hosts]} or a {@code [[group]]} sets, or several of those together.
 *
 * @param device null if it is not set
 * @param cores 0 if it is not set
 * @param jitterScale negative if it is not set
 */
record HostKeys(
        @Nullable DeviceProfile device,
        int cores,
        double jitterScale,
        ModuleParameters parameters,
        List<DeviceProfile.Constant> constants) {
    private static final int MAX_CORES = 4096;
    private static final int MAX_PARAMETERS = 1000;

    HostKeys {
        if (parameters.all().size() > MAX_PARAMETERS) {
            throw new InputException(
                    parameters.all().get(MAX_PARAMETERS).origin(),
                    "a host has more than the limit of " + MAX_PARAMETERS
                            + " module parameters; keep those of the RDMA modules");
        }
    }

    static HostKeys read(Section section, DeviceProfiles profiles, Inputs inputs, Notes notes) {
        DeviceProfile device = section.find("device")
                .map(name -> DeviceProfiles.isFile(name.text())
                        ? profiles.read(inputs, name.path())
                        : profiles.named(name.text(), name.origin()))
                .orElse(null);
        int cores = (int) section.integer("cores", 0, 1, MAX_CORES);
        double jitterScale = section.decimal("jitter", -1, 0, 100);
        List<Setting> modprobe = section.list("modprobe");
        ModuleParameters ofFiles =
                modprobe.isEmpty() ? ModuleParameters.NONE : ModprobeFile.read(files(modprobe, inputs, notes), notes);
        List<ModuleParameters.Setting> parameters = new ArrayList<>();
        List<DeviceProfile.Constant> constants = new ArrayList<>();
        for (Map.Entry<String, Setting> entry : section.remainingDotted().entrySet()) {
            String key = ModuleParameters.fold(entry.getKey());
            Setting value = entry.getValue();
            String module = module(key, value.origin());
            String name = key.substring(module.length() + 1);
            if (module.equals("profile")) {
                constants.add(new DeviceProfile.Constant(name, value.text(), "the scenario", value.origin()));
            } else {
                parameters.add(new ModuleParameters.Setting(module, name, value.text(), value.origin()));
            }
        }
        section.rejectUnknown();
        return new HostKeys(
                device, cores, jitterScale, ofFiles.followedBy(new ModuleParameters(parameters)), constants);
    }

    /** All the keys of both, and the later's value where both have one. */
    HostKeys followedBy(HostKeys later) {
        return new HostKeys(
                later.device != null ? later.device : device,
                later.cores > 0 ? later.cores : cores,
                later.jitterScale >= 0 ? later.jitterScale : jitterScale,
                parameters.followedBy(later.parameters),
                Stream.concat(constants.stream(), later.constants.stream()).toList());
    }

    HostSettings settings(Revisions revisions) {
        DeviceProfile profile = device;
        if (!constants.isEmpty()) {
            if (profile == null) {
                throw new InputException(
                        constants.get(0).origin(),
                        "a profile's constant can be changed only where 'device' names the profile; set it");
            }
            profile = profile.with(profile.name(), constants);
        }
        return new HostSettings(
                profile, cores, jitterScale >= 0 ? jitterScale : 1, KernelModules.judged(parameters), revisions);
    }

    /** As modprobe does, takes the files of all folders in one order of names. Files that are named singly come after those. */
    private static List<TextFile> files(List<Setting> named, Inputs inputs, Notes notes) {
        Map<String, Path> inFolders = new TreeMap<>();
        List<Path> single = new ArrayList<>();
        for (Setting setting : named) {
            if (!inputs.isFolder(setting.path())) {
                single.add(setting.path());
                continue;
            }
            for (Path file : inputs.list(setting.path())) {
                String name = String.valueOf(file.getFileName());
                if (name.matches("[^.].*\\.(conf|alias)") && !inputs.isFolder(file)) {
                    inFolders.put(name, file);
                } else if (!name.startsWith(".")) {
                    notes.add(
                            Origin.of(file), "modprobe passes this over; it reads only files whose names end in .conf");
                }
            }
        }
        return Stream.concat(inFolders.values().stream(), single.stream())
                .map(file -> TextFile.read(inputs, file, TextFile.SMALL_LIMIT_BYTES))
                .toList();
    }

    /** Any module may be named, but one that is nearly a known one is taken for a slip. */
    private static String module(String key, Origin origin) {
        String module = key.substring(0, key.indexOf('.'));
        List<String> known = Stream.concat(ModuleParameters.MODULES.stream(), ModuleParameters.TABLES.stream())
                .toList();
        Optional<String> meant = Spelling.nearest(module, known);
        if (!known.contains(module) && meant.isPresent() && Math.abs(meant.get().length() - module.length()) <= 1) {
            throw new InputException(
                    origin,
                    "unknown key '" + key + "'; did you mean '" + meant.get() + key.substring(module.length()) + "'?");
        }
        return module;
    }
}
