/** Reads and replays GOAL schedules, the traces of LogGOPSim. */
@NullMarked
package io.ibemu.harness.internal.workloads.goal;

import org.jspecify.annotations.NullMarked;
