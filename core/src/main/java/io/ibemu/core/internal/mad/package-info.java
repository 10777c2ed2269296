/** The SMA and the PMA of every node, and the way of a MAD to them. */
@NullMarked
package io.ibemu.core.internal.mad;

import org.jspecify.annotations.NullMarked;
