/** How hosts reach the subnet administrator and each other's connection managers. */
@NullMarked
package io.ibemu.core.kapi.subnet;

import org.jspecify.annotations.NullMarked;
