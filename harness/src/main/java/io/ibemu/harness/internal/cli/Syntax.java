package io.ibemu.harness.internal.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * A command's help and options, as picocli's model. Its annotations would say the same, but reading them adds 50 ms to each
 * start. An option's target is called only if the option is given.
 */
public final class Syntax {
    private record Binding<T>(ArgSpec argument, Consumer<T> target) {
        void deliver() {
            if (!argument.originalStringValues().isEmpty()) {
                target.accept(argument.getValue());
            }
        }
    }

    private final CommandSpec spec = CommandSpec.create();
    private final List<Binding<?>> bindings = new ArrayList<>();

    Syntax(String name) {
        spec.name("ibemu " + name);
    }

    public void describe(String... lines) {
        spec.usageMessage().description(lines);
    }

    /** Replaces the usage line, which would not show the words after {@code --}. */
    public void usage(String words) {
        spec.usageMessage().customSynopsis(spec.name() + " " + words);
    }

    /** The end of the help. */
    public void examples(String heading, String... lines) {
        String[] indented = new String[lines.length];
        for (int i = 0; i < lines.length; i++) {
            indented[i] = "  " + lines[i];
        }
        spec.usageMessage().footerHeading("%n" + heading + "%n").footer(indented);
    }

    public void flag(String name, String description, Consumer<Boolean> target) {
        add(OptionSpec.builder(name).type(boolean.class).description(description), target);
    }

    public <T> void option(String name, String label, Class<T> type, String description, Consumer<T> target) {
        add(withValue(name, label, type, description), target);
    }

    public void required(String name, String label, String description, Consumer<String> target) {
        add(withValue(name, label, String.class, description).required(true), target);
    }

    /** An option that the help does not show. */
    public <T> void hidden(String name, Class<T> type, Consumer<T> target) {
        add(OptionSpec.builder(name).type(type).hidden(true), target);
    }

    /** An option that may be given several times. */
    public void repeated(String name, String label, String description, List<String> target) {
        add(withValues(name, label, description), addingTo(target));
    }

    /** As {@link #repeated}, and commas separate values too. */
    public void list(String name, String label, String description, List<String> target) {
        add(withValues(name, label, description).splitRegex(","), addingTo(target));
    }

    /** The one word that is no option. */
    public <T> void operand(String label, Class<T> type, String description, Consumer<T> target) {
        add(positional(label, type, description).index("0").required(true), target);
    }

    public <T> void optionalOperand(String label, Class<T> type, String description, Consumer<T> target) {
        add(positional(label, type, description).index("0").arity("0..1"), target);
    }

    /** An optional operand whose values the shell can complete. */
    public void optionalChoice(String label, Iterable<String> choices, String description, Consumer<String> target) {
        add(
                positional(label, String.class, description)
                        .index("0")
                        .arity("0..1")
                        .completionCandidates(choices),
                target);
    }

    /** Any number of words that are no options. */
    public void operands(String label, String description, List<String> target) {
        add(
                positional(label, List.class, description)
                        .index("*")
                        .arity("0..1")
                        .auxiliaryTypes(String.class),
                addingTo(target));
    }

    /** Ends the declarations. */
    CommandLine parser() {
        spec.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
        return new CommandLine(spec).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    }

    /** Hands what the parser has read to the targets. */
    void deliver() {
        bindings.forEach(Binding::deliver);
    }

    private <T> void add(OptionSpec.Builder builder, Consumer<T> target) {
        OptionSpec option = builder.build();
        spec.addOption(option);
        bindings.add(new Binding<>(option, target));
    }

    private <T> void add(PositionalParamSpec.Builder builder, Consumer<T> target) {
        PositionalParamSpec operand = builder.build();
        spec.addPositional(operand);
        bindings.add(new Binding<>(operand, target));
    }

    private static OptionSpec.Builder withValue(String name, String label, Class<?> type, String description) {
        return OptionSpec.builder(name).paramLabel(label).type(type).description(description);
    }

    private static OptionSpec.Builder withValues(String name, String label, String description) {
        return withValue(name, label, List.class, description).auxiliaryTypes(String.class);
    }

    private static PositionalParamSpec.Builder positional(String label, Class<?> type, String description) {
        return PositionalParamSpec.builder().paramLabel(label).type(type).description(description);
    }

    private static Consumer<List<String>> addingTo(List<String> target) {
        return target::addAll;
    }
}
