/** One class for each command. It holds the options, calls a stage or a study, and prints what comes back. */
@NullMarked
package io.ibemu.harness.internal.cli.commands;

import org.jspecify.annotations.NullMarked;
