/** Time in picoseconds: the event loop, timers, and the trace of what happened. */
@NullMarked
package io.ibemu.core.kapi.event;

import org.jspecify.annotations.NullMarked;
