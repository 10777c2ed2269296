/** Answers infiniband-diags, which reach it through libumad2sim, as the nodes of a fabric and its SA would; and lets a real OpenSM manage a fabric by the same way. */
@NullMarked
package io.ibemu.harness.internal.cluster.serve;

import org.jspecify.annotations.NullMarked;
