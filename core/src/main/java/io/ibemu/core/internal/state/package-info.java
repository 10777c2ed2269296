/** What a subnet manager sets in ports and switches. Their management agents write it, and the wire reads it. */
@NullMarked
package io.ibemu.core.internal.state;

import org.jspecify.annotations.NullMarked;
