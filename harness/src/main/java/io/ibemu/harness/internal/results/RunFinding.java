package io.ibemu.harness.internal.results;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What limited some of a run's workloads.
 *
 * @param where the link, host or ring concerned; the worst, if several are alike
 * @param message the evidence, and what to change
 * @param share the part of the time, from 0 to 1, for which it was busy or stalled its users
 * @param workloads those that it held up; empty if they are not known
 * @param links those that the place stands for, if it is a set of links over which flows were spread; otherwise null
 */
public record RunFinding(
        FindingKind kind,
        String where,
        String message,
        Severity severity,
        double share,
        List<String> workloads,
        @Nullable List<Member> links) {
    /**
     * One link of a set.
     *
     * @param share its part, from 0 to 1, of the bytes that the set carried
     * @param sending the part of the time for which it sent
     * @param waiting that for which it waited for credits
     */
    public record Member(String where, double share, double sending, double waiting) {
        /** Its share, finely enough to tell those of many links apart. */
        public String percent() {
            return String.format(Locale.ROOT, "%.1f%%", 100 * share);
        }
    }

    /** Whether there is anything to fix. */
    public enum Severity {
        /** Something kept a workload below what its own links allow. */
        WARNING,
        /** A workload ran as fast as it should. */
        INFO;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public RunFinding {
        workloads = List.copyOf(workloads);
        links = links == null ? null : List.copyOf(links);
    }

    /** A finding at one place. */
    public RunFinding(
            FindingKind kind, String where, String message, Severity severity, double share, List<String> workloads) {
        this(kind, where, message, severity, share, workloads, null);
    }

    /** Its {@link #links}, or none. */
    public List<Member> members() {
        return links == null ? List.of() : links;
    }

    public boolean isWarning() {
        return severity == Severity.WARNING;
    }
}
