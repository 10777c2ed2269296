/** {@code ibemu tune}: searches the knobs that a run's findings point to, and prints the lines to put on the cluster. */
@NullMarked
package io.ibemu.harness.internal.studies.tune;

import org.jspecify.annotations.NullMarked;
