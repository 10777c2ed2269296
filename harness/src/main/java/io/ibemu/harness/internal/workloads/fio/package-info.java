/** fio on NVMe over Fabrics. */
@NullMarked
package io.ibemu.harness.internal.workloads.fio;

import org.jspecify.annotations.NullMarked;
