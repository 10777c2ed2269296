/** Packets, and their headers as fields and as bytes. */
@NullMarked
package io.ibemu.core.kapi.packet;

import org.jspecify.annotations.NullMarked;
