package io.ibemu.harness.internal.workloads.fio.jobs;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The options of one section, on top of the global ones that came before it. */
final class JobOptions {
    /** Those that need no value. */
    static final Set<String> FLAGS = words("""
            time_based stonewall wait_for_previous new_group group_reporting hipri thread norandommap refill_buffers
            exitall exitall_on_error zero_buffers fixedbufs registerfiles sqthread_poll minimal readonly
            bandwidth-log append-terse warnings-fatal""");

    private static final Set<String> MODELLED = words("""
            name rw rwmixread rwmixwrite bs bsrange bssplit kb_base iodepth ioengine hipri numjobs rate rate_iops
            rate_process thinktime startdelay runtime ramp_time time_based size filesize io_size loops number_ios
            stonewall new_group group_reporting lat_percentiles percentile_list cpus_allowed cpumask""");

    /** Options of fio that are one letter from a modelled one. */
    private static final Set<String> LOOKALIKES = Set.of("ba", "ss", "clat_percentiles", "slat_percentiles");

    private static final Map<String, String> ALIASES = Map.of(
            "blocksize",
            "bs",
            "blocksize_range",
            "bsrange",
            "readwrite",
            "rw",
            "timeout",
            "runtime",
            "wait_for_previous",
            "stonewall",
            "io_limit",
            "io_size");

    private final String name;
    private final Origin origin;
    private final Map<String, Setting> values = new HashMap<>();

    JobOptions(String name, Origin origin) {
        this.name = name;
        this.origin = origin;
    }

    /** A section that starts with these options as its defaults. */
    JobOptions inherit(String newName, Origin newOrigin) {
        JobOptions heir = new JobOptions(newName, newOrigin);
        heir.values.putAll(values);
        heir.values.remove("name");
        return heir;
    }

    String name() {
        return find("name").map(Setting::text).orElse(name);
    }

    boolean isSection(String wanted) {
        return name.equals(wanted);
    }

    Origin origin() {
        return origin;
    }

    /** Takes an option, whose key is in lower case. One that is not modelled gives a note, unless it looks mistyped. */
    void put(Setting option, Notes notes) {
        String key = ALIASES.getOrDefault(option.key(), option.key());
        if (!MODELLED.contains(key)) {
            Optional<String> meant = Stream.concat(MODELLED.stream(), ALIASES.keySet().stream())
                    .filter(known -> isSlipOf(key, known))
                    .min(Comparator.naturalOrder());
            if (meant.isPresent() && !LOOKALIKES.contains(key)) {
                throw new InputException(
                        option.origin(), "unknown fio option '" + key + "'; did you mean '" + meant.get() + "'?");
            }
            notes.add(option.origin(), "fio's " + key + " is ignored");
            return;
        }
        if (option.text().contains("$")) {
            throw new InputException(
                    option.origin(),
                    key + "=" + option.text() + " uses a variable, which ibemu does not expand; write its value");
        }
        if (key.startsWith("rwmix")) {
            values.keySet().removeIf(other -> other.startsWith("rwmix"));
        }
        values.put(key, option);
    }

    Optional<Setting> find(String key) {
        return Optional.ofNullable(values.get(key));
    }

    boolean flag(String key) {
        return find(key).map(value -> value.text().isEmpty() || value.bool()).orElse(false);
    }

    int integer(String key, int fallback, int min, int max) {
        return find(key).map(value -> (int) value.integer(min, max)).orElse(fallback);
    }

    long picos(String key, long defaultUnitPs) {
        return find(key).map(value -> FioValues.picos(value, defaultUnitPs)).orElse(0L);
    }

    /** fio has hundreds of options, many of them alike, so only one wrong letter or one swap counts as a slip. */
    private static boolean isSlipOf(String given, String known) {
        int shorter = Math.min(given.length(), known.length());
        int head = 0;
        while (head < shorter && given.charAt(head) == known.charAt(head)) {
            head++;
        }
        int tail = 0;
        while (head + tail < shorter
                && given.charAt(given.length() - 1 - tail) == known.charAt(known.length() - 1 - tail)) {
            tail++;
        }
        String typed = given.substring(head, given.length() - tail);
        String meant = known.substring(head, known.length() - tail);
        return Math.max(typed.length(), meant.length()) == 1
                || (typed.length() == 2 && meant.contentEquals(new StringBuilder(typed).reverse()));
    }

    private static Set<String> words(String text) {
        return Set.of(text.strip().split("\\s+", -1));
    }
}
