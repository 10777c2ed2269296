/** Names what limited each workload, from the time that links and hosts spent busy and stalled while it ran. */
@NullMarked
package io.ibemu.harness.internal.results.findings;

import org.jspecify.annotations.NullMarked;
