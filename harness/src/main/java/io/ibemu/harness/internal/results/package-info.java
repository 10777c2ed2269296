/** The last stage of a run: what it measured and what limited it, printed, drawn and stored. */
@NullMarked
package io.ibemu.harness.internal.results;

import org.jspecify.annotations.NullMarked;
