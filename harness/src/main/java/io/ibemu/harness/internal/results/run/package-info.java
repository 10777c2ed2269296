/** Runs a scenario in virtual time, and gathers its result. */
@NullMarked
package io.ibemu.harness.internal.results.run;

import org.jspecify.annotations.NullMarked;
