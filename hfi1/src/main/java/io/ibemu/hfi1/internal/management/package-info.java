/** Management traffic on VL15. */
@NullMarked
package io.ibemu.hfi1.internal.management;

import org.jspecify.annotations.NullMarked;
