package io.ibemu.opensm.paths;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.opensm.routing.RoutingEngine;

/**
 * A rule that adjusts PathRecords, as OpenSM's Tavor quirk does. Rules are found through {@link java.util.ServiceLoader},
 * and take their turns in the order of their names in {@code path_rules}. The query's selectors then apply to what the last
 * one gave.
 */
public interface PathRule {
    /** A rule's own settings. For the rule {@code mine}, the name {@code sl} is the key {@code mine.sl}. */
    interface Parameters extends RoutingEngine.Parameters {}

    /** The name in {@code path_rules}. */
    String name();

    /** The rule that holds under some settings. Ask for all your keys here: one that is set and not asked for is refused as a slip. */
    default PathRule configured(Parameters parameters) {
        return this;
    }

    /**
     * The record to answer with. It may have another MTU, rate, SL and packet life, within what the path can carry. A pair
     * may be asked for any number of times, so the answer should depend on nothing but the arguments and the settings.
     *
     * @param record as the rules before this one have left it
     */
    PathRecord adjust(PathQuery query, PathRecord record);
}
