/** How the devices reach the memory that a process has registered. */
@NullMarked
package io.ibemu.harness.internal.cluster.live.memory;

import org.jspecify.annotations.NullMarked;
