/**
 * The third stage: programs that run on the cluster and measure it. Each has a package below this one, and is found by
 * name as a {@link io.ibemu.harness.internal.workloads.Tool}.
 */
@NullMarked
package io.ibemu.harness.internal.workloads;

import org.jspecify.annotations.NullMarked;
