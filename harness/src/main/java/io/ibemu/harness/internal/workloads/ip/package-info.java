/** What the programs that run over IPoIB share. */
@NullMarked
package io.ibemu.harness.internal.workloads.ip;

import org.jspecify.annotations.NullMarked;
