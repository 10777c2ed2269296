/** Scenario files: TOML whose values know their origins, and whose readers are its only schema. */
@NullMarked
package io.ibemu.harness.internal.input.scenario;

import org.jspecify.annotations.NullMarked;
