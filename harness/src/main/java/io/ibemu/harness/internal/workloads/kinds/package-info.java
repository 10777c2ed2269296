/** Brings together the keys that can say what a workload does: {@code command}, {@code pattern} and {@code goal}. */
@NullMarked
package io.ibemu.harness.internal.workloads.kinds;

import org.jspecify.annotations.NullMarked;
