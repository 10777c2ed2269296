package io.ibemu.opensm.kapi.survey;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of all checks.
 *
 * @param findings the most important first
 * @param busiestLink null if no route between hosts crosses a link between switches
 */
public record FabricCheck(List<Finding> findings, @Nullable LinkLoad busiestLink) {
    /**
     * A link under all-to-all traffic from every host at full rate.
     *
     * @param load the traffic offered to it, as a multiple of its rate
     */
    public record LinkLoad(String port, double load) {}

    /** Whether something is broken. Imbalance alone may well be by design. */
    public boolean failed() {
        return findings.stream().anyMatch(finding -> finding.kind() != Finding.Kind.IMBALANCE);
    }
}
