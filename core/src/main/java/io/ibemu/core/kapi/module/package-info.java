/** What a host passes to its kernel modules: parameters, and the revision of each mechanism. */
@NullMarked
package io.ibemu.core.kapi.module;

import org.jspecify.annotations.NullMarked;
