package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.topology.Port;

/**
 * A program that has attached through libumad2sim.
 *
 * @param port where it runs in the fabric
 * @param udpPort where it sends its MADs from
 */
record Client(Port port, int udpPort) {}
