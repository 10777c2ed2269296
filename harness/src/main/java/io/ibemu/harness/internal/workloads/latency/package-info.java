/** Latencies, as workloads collect them and rows show them. */
@NullMarked
package io.ibemu.harness.internal.workloads.latency;

import org.jspecify.annotations.NullMarked;
