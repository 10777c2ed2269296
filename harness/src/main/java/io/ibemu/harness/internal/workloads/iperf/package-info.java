/** iperf3, over TCP and UDP. */
@NullMarked
package io.ibemu.harness.internal.workloads.iperf;

import org.jspecify.annotations.NullMarked;
