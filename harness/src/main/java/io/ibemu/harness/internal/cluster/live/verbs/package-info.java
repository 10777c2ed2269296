/** The objects and calls of libibverbs, on the verbs of the cluster's devices. */
@NullMarked
package io.ibemu.harness.internal.cluster.live.verbs;

import org.jspecify.annotations.NullMarked;
