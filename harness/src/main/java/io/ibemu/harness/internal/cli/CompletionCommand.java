package io.ibemu.harness.internal.cli;

import picocli.AutoComplete;

/** {@code ibemu completion}: Tab completion of commands, options and their values. */
public final class CompletionCommand implements Subcommand {
    private final Dispatcher commands;

    public CompletionCommand(Dispatcher commands) {
        this.commands = commands;
    }

    @Override
    public void declare(Syntax syntax) {
        syntax.describe("Prints a script that lets bash or zsh complete ibemu's commands and options.");
        syntax.examples("Example, for ~/.bashrc or ~/.zshrc:", "source <(ibemu completion)");
    }

    @Override
    public int run(Terminal terminal) {
        terminal.out().print(AutoComplete.bash("ibemu", commands.tree()));
        return DONE;
    }
}
