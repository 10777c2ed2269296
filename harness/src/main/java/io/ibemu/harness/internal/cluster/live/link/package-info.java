/** The sockets and shared files between the JVM and a process, as {@code protocol.h} lays them out. Nothing in them is trusted. */
@NullMarked
package io.ibemu.harness.internal.cluster.live.link;

import org.jspecify.annotations.NullMarked;
