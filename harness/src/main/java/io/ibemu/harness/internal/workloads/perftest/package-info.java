/** The bandwidth and latency tests of perftest: {@code ib_write_bw}, {@code ib_send_lat} and their kin. */
@NullMarked
package io.ibemu.harness.internal.workloads.perftest;

import org.jspecify.annotations.NullMarked;
