/** The engines that write groups of ports, and the rules by which a switch picks from a group. */
@NullMarked
package io.ibemu.opensm.internal.adaptive;

import org.jspecify.annotations.NullMarked;
