/** Device profiles: the constants of an adapter and of a host of its time. */
@NullMarked
package io.ibemu.verbs.kapi.profile;

import org.jspecify.annotations.NullMarked;
