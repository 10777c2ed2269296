/** Questions that take many runs: sweeps, tuning, the five experiments, accuracy and soak rounds. */
@NullMarked
package io.ibemu.harness.internal.studies;

import org.jspecify.annotations.NullMarked;
