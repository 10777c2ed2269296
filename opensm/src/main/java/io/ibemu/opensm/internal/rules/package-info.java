/** The rules that adjust PathRecords: the chain of those that are on, and the built-in ones. */
@NullMarked
package io.ibemu.opensm.internal.rules;

import org.jspecify.annotations.NullMarked;
