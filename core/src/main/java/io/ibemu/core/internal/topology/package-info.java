/** Topology readers, generators and the writer. */
@NullMarked
package io.ibemu.core.internal.topology;

import org.jspecify.annotations.NullMarked;
