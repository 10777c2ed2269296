/** The user's program: the library that is preloaded into it, its start, and what it leaves behind. */
@NullMarked
package io.ibemu.harness.internal.cluster.live.program;

import org.jspecify.annotations.NullMarked;
