/** Fast fidelity: finds the steady stretches of a run, and skips them. */
@NullMarked
package io.ibemu.harness.internal.workloads.skipping;

import org.jspecify.annotations.NullMarked;
