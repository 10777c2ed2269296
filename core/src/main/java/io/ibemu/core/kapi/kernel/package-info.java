/** What drivers run on: a kernel, and on it hosts with cores, tasks and a log. */
@NullMarked
package io.ibemu.core.kapi.kernel;

import org.jspecify.annotations.NullMarked;
