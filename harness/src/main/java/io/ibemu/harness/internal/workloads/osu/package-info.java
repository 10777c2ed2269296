/** The OSU micro-benchmarks. */
@NullMarked
package io.ibemu.harness.internal.workloads.osu;

import org.jspecify.annotations.NullMarked;
