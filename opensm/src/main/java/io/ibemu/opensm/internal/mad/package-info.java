/** The subnet administrator's MADs: queries and records as they are on the wire. */
@NullMarked
package io.ibemu.opensm.internal.mad;

import org.jspecify.annotations.NullMarked;
