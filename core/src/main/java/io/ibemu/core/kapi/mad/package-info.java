/** Management datagrams, and the agents of ports and switches that answer them. */
@NullMarked
package io.ibemu.core.kapi.mad;

import org.jspecify.annotations.NullMarked;
