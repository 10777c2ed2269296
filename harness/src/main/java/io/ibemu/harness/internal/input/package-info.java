/** The first stage: resolves a scenario, once, into the typed plan that the other stages work from. */
@NullMarked
package io.ibemu.harness.internal.input;

import org.jspecify.annotations.NullMarked;
