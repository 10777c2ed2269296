/**
 * What the modules above may use of this one, with no promise to anyone else. Start with
 * {@link io.ibemu.verbs.kapi.Testbed}.
 */
@NullMarked
package io.ibemu.verbs.kapi;

import org.jspecify.annotations.NullMarked;
