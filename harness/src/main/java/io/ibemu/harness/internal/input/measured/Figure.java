package io.ibemu.harness.internal.input.measured;

import io.ibemu.core.Origin;

/**
 * One row of a table.
 *
 * @param iterations of all QPs together; 0 if the table does not say
 * @param value payload in 10^9 bit/s, both directions summed; or for a latency test, microseconds as it prints them
 */
public record Figure(Origin origin, long sizeBytes, long iterations, double value) {}
