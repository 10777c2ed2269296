/** IPoIB as a program and an administrator see it: interfaces, sockets and settings. It belongs to the host loop. */
@NullMarked
package io.ibemu.ipoib.kapi.net;

import org.jspecify.annotations.NullMarked;
