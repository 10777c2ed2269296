package io.ibemu.harness.internal.results;

import java.util.List;
import java.util.Locale;

/**
 * What limited some of a run's workloads.
 *
 * @param where the link, host or ring concerned; the worst, if several are alike
 * @param message the evidence, and what to change
 * @param share the part of the time, from 0 to 1, for which it was busy or stalled its users
 * @param workloads those that it held up; empty if they are not known
 */
public record RunFinding(
        FindingKind kind, String where, String message, Severity severity, double share, List<String> workloads) {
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
    }

    public boolean isWarning() {
        return severity == Severity.WARNING;
    }
}
