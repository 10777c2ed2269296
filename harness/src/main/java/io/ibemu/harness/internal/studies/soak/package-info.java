/** The {@code soak} command: random clusters under random load and faults, with invariants checked throughout. */
@NullMarked
package io.ibemu.harness.internal.studies.soak;

import org.jspecify.annotations.NullMarked;
