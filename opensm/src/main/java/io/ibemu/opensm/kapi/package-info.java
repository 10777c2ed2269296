/**
 * What the modules above may use of this one, with no promise to anyone else. Start with
 * {@link io.ibemu.opensm.kapi.OpenSmModule}.
 */
@NullMarked
package io.ibemu.opensm.kapi;

import org.jspecify.annotations.NullMarked;
