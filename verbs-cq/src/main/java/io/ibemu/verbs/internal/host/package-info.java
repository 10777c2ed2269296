/** Each host with its cores, adapters and drivers. */
@NullMarked
package io.ibemu.verbs.internal.host;

import org.jspecify.annotations.NullMarked;
