/** Files that are either whole or absent. */
@NullMarked
package io.ibemu.harness.internal.results.files;

import org.jspecify.annotations.NullMarked;
