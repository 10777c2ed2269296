/** {@code ibemu accuracy}: reruns published measurements of real hardware, and reports the error. */
@NullMarked
package io.ibemu.harness.internal.studies.accuracy;

import org.jspecify.annotations.NullMarked;
