/** What the hosts' drivers did, as trace-event JSON for Perfetto. */
@NullMarked
package io.ibemu.harness.internal.results.trace;

import org.jspecify.annotations.NullMarked;
