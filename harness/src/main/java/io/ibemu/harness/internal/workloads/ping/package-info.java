/** ping. */
@NullMarked
package io.ibemu.harness.internal.workloads.ping;

import org.jspecify.annotations.NullMarked;
