/** The journal of a run, on Chronicle Queue: written, printed and verified. */
@NullMarked
package io.ibemu.harness.internal.results.journal;

import org.jspecify.annotations.NullMarked;
