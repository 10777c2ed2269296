/** Fits the constants of a device profile to what benchmarks measured between two hosts. */
@NullMarked
package io.ibemu.harness.internal.studies.fit;

import org.jspecify.annotations.NullMarked;
