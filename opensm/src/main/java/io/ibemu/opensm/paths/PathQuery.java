package io.ibemu.opensm.paths;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.topology.Port;
import io.ibemu.opensm.PathFilter;

/**
 * The question that a PathRecord answers.
 *
 * @param source an adapter's port, or a switch's port 0
 * @param filter what was asked beside the two ends
 * @param routed the record before any rule, whose MTU and rate are the most that the path and a QoS policy allow
 */
public record PathQuery(Port source, Port destination, PathFilter filter, PathRecord routed) {}
