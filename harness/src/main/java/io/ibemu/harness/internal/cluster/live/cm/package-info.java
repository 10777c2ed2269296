/** The kernel's half of librdmacm, as {@code rdma_user_cm.h} has it, on the cluster's connection managers. */
@NullMarked
package io.ibemu.harness.internal.cluster.live.cm;

import org.jspecify.annotations.NullMarked;
