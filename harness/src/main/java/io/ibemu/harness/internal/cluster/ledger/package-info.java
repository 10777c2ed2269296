/** The cluster's time and counters as the scenario has them: what was played, plus what was skipped. */
@NullMarked
package io.ibemu.harness.internal.cluster.ledger;

import org.jspecify.annotations.NullMarked;
