/** Measures what each fault of a run costs. */
@NullMarked
package io.ibemu.harness.internal.results.impact;

import org.jspecify.annotations.NullMarked;
