/** Results as JSON and as text. */
@NullMarked
package io.ibemu.harness.internal.results.format;

import org.jspecify.annotations.NullMarked;
