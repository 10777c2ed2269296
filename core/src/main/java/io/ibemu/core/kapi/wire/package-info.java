/**
 * The wire from outside: a port for each device, and counters, taps and faults for whoever watches.
 * All of it belongs to the kernel's device loop.
 */
@NullMarked
package io.ibemu.core.kapi.wire;

import org.jspecify.annotations.NullMarked;
