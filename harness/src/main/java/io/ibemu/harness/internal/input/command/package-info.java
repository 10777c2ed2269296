/** The command lines of imitated tools, such as perftest and fio, read as a shell and getopt would. */
@NullMarked
package io.ibemu.harness.internal.input.command;

import org.jspecify.annotations.NullMarked;
