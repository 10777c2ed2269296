package io.ibemu.opensm.kapi.survey;

import io.ibemu.core.topology.Port;
import java.util.List;
import java.util.LongSummaryStatistics;

/**
 * How evenly the routes between adapter ports lie on the links.
 *
 * @param routesByLength by the number of switches that they cross; those that never arrive count as of length 0
 */
public record RouteBalance(List<Long> routesByLength, List<Tier> tiers) {

    /** The links from one level to another, where level 0 has adapters, and the routes on each. */
    public record Tier(int fromLevel, int toLevel, LongSummaryStatistics routes, Port busiest) {}
}
