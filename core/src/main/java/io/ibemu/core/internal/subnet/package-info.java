/** A minimal subnet manager, for use without the opensm module. */
@NullMarked
package io.ibemu.core.internal.subnet;

import org.jspecify.annotations.NullMarked;
