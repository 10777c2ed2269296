/**
 * What the modules above may use of this one, with no promise to anyone else. Start with
 * {@link io.ibemu.core.kapi.CoreModule}.
 */
@NullMarked
package io.ibemu.core.kapi;

import org.jspecify.annotations.NullMarked;
