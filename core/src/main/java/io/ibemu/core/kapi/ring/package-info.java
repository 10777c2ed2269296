/** The off-heap rings through which drivers and devices talk. */
@NullMarked
package io.ibemu.core.kapi.ring;

import org.jspecify.annotations.NullMarked;
