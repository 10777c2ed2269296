/** MPI ranks that keep windows of messages in flight to each other. */
@NullMarked
package io.ibemu.harness.internal.workloads.streams;

import org.jspecify.annotations.NullMarked;
