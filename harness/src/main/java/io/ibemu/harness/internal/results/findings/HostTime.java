package io.ibemu.harness.internal.results.findings;

import java.util.ArrayList;
import java.util.List;

/** The time for which a host has had work: that of the workloads with a flow that begins or ends there. */
final class HostTime {
    /** In order of their start. */
    private final List<Span> spans = new ArrayList<>(1);

    // The first spans, which have all ended, are summed only once.
    private int summed;
    private long summedPs;
    private long coveredPs;

    void add(Span span) {
        int at = spans.size();
        while (at > 0 && spans.get(at - 1).number > span.number) {
            at--;
        }
        if (at > 0 && spans.get(at - 1) == span) {
            return;
        }
        spans.add(at, span);
        if (at < summed) {
            summed = 0;
            summedPs = 0;
            coveredPs = 0;
        }
    }

    long activePs(long nowPs) {
        for (; summed < spans.size(); summed++) {
            Span span = spans.get(summed);
            long fromPs = Math.max(coveredPs, span.startPs);
            if (!span.hasEnded()) {
                return summedPs + nowPs - fromPs;
            }
            if (span.endPs > coveredPs) {
                summedPs += span.endPs - fromPs;
                coveredPs = span.endPs;
            }
        }
        return summedPs;
    }
}
