/** The command line: dispatch, exit codes, the output streams and the progress bar. Nothing outside it prints. */
@NullMarked
package io.ibemu.harness.internal.cli;

import org.jspecify.annotations.NullMarked;
