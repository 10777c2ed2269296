/**
 * What the modules above may use of this one, with no promise to anyone else. Start with
 * {@link io.ibemu.ipoib.kapi.IpoibModule}.
 */
@NullMarked
package io.ibemu.ipoib.kapi;

import org.jspecify.annotations.NullMarked;
