/** Links and switches, with per-VL credit flow control. All of it runs on the kernel's device loop. */
@NullMarked
package io.ibemu.core.internal.wire;

import org.jspecify.annotations.NullMarked;
