/** Verbs as drivers and workloads use them: the public objects, with their costs and their host. */
@NullMarked
package io.ibemu.verbs.kapi.device;

import org.jspecify.annotations.NullMarked;
