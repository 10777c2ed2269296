/** Packet captures for Wireshark. */
@NullMarked
package io.ibemu.harness.internal.results.capture;

import org.jspecify.annotations.NullMarked;
