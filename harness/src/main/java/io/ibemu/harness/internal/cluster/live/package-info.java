/** A cluster on the real clock, and the unmodified programs that run on it. Their half is the C library in {@code src/main/c}. */
@NullMarked
package io.ibemu.harness.internal.cluster.live;

import org.jspecify.annotations.NullMarked;
