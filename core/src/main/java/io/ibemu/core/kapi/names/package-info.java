/** The names by which users point at hosts, nodes and ports. */
@NullMarked
package io.ibemu.core.kapi.names;

import org.jspecify.annotations.NullMarked;
