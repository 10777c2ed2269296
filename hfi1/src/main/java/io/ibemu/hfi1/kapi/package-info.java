/**
 * What the modules above may use of this one, with no promise to anyone else. Start with
 * {@link io.ibemu.hfi1.kapi.Hfi1Module}.
 */
@NullMarked
package io.ibemu.hfi1.kapi;

import org.jspecify.annotations.NullMarked;
