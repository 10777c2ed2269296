/** How devices report: one catalogue of counters and gauges, and the readings of each part. */
@NullMarked
package io.ibemu.core.kapi.counters;

import org.jspecify.annotations.NullMarked;
