package io.ibemu.harness.internal.workloads.fio.jobs;

import io.ibemu.core.Notes;
import io.ibemu.harness.internal.input.command.Overrides;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The job options that a workload's {@code option} keys set. Each holds for every job, whatever its sections say. */
final class JobOverrides {
    /** For an option, those that would win over it or that fio refuses beside it. */
    private static final Map<String, List<String>> RIVALS = Map.of(
            "bs", List.of("bsrange", "bssplit"),
            "rate", List.of("rate_iops"),
            "rate_iops", List.of("rate"));

    private final List<Setting> settings = new ArrayList<>();
    private final Notes notes;

    JobOverrides(Overrides all, Notes notes) {
        this.notes = notes;
        for (Setting override :
                all.only(JobOverrides::isJobOption).withDigitsFor(name -> true).settings()) {
            settings.removeIf(earlier -> replaces(override, earlier));
            settings.add(override);
        }
    }

    /** Whether an option is a job's, and not one of the command's own such as {@code section}. */
    static boolean isJobOption(String name) {
        return OptionTable.find(name).isPresent();
    }

    boolean setsEngine() {
        return settings.stream().anyMatch(override -> override.key().equals("ioengine"));
    }

    /** Sets what decides how other options are read. */
    void start(JobOptions globals) {
        settings.stream().filter(JobFile::isReadFirst).forEach(globals::put);
    }

    /** Gives a section one of its own options, unless an override has taken that one's place. */
    void offer(Setting given, JobOptions section) {
        if (setsEngine() && !section.engine().has(given.key())) {
            notes.add(given.origin(), given.key() + " is passed over with an option.ioengine that lacks it");
        } else if (settings.stream().noneMatch(override -> replaces(override, given))) {
            section.put(given);
        }
    }

    void finish(JobOptions job) {
        settings.forEach(job::put);
    }

    private boolean replaces(Setting override, Setting earlier) {
        String name = nameOf(override);
        boolean isRival = RIVALS.getOrDefault(name, List.of()).contains(nameOf(earlier));
        if (isRival) {
            Overrides.noteReplaced(earlier.key(), override, notes);
        }
        return isRival || name.equals(nameOf(earlier));
    }

    private static String nameOf(Setting option) {
        return OptionTable.find(option.key()).map(OptionTable.Option::name).orElse(option.key());
    }
}
