/** {@code ibemu sweep}: every combination of some settings, over several seeds, here or on a Slurm cluster. */
@NullMarked
package io.ibemu.harness.internal.studies.sweep;

import org.jspecify.annotations.NullMarked;
