/** The kernel on one thread and in virtual time. */
@NullMarked
package io.ibemu.core.internal.virtual;

import org.jspecify.annotations.NullMarked;
