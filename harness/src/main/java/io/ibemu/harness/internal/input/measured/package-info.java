/** Reads what benchmarks printed on real hardware, as it was saved or pasted. */
@NullMarked
package io.ibemu.harness.internal.input.measured;

import org.jspecify.annotations.NullMarked;
