/** The synthetic traffic patterns, as RDMA writes or over TCP. */
@NullMarked
package io.ibemu.harness.internal.workloads.pattern;

import org.jspecify.annotations.NullMarked;
