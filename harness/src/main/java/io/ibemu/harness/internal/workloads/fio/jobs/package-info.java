/** Reads fio's job files and command lines. */
@NullMarked
package io.ibemu.harness.internal.workloads.fio.jobs;

import org.jspecify.annotations.NullMarked;
