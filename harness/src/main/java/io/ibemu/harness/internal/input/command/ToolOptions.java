package io.ibemu.harness.internal.input.command;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.text.Spelling;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The options of an imitated tool, read as {@code getopt_long} reads them. Immutable. Each is declared by its spellings,
 * ending in {@code =} if it takes a value, or in {@code =?} if it may have one attached:
 *
 * <pre>{@code
 * ToolOptions.of("-s --size=", "-a --all").ignoring("-d --ib-dev=", "-F --CPU-freq")
 * }</pre>
 */
public final class ToolOptions {
    /** An option under all its spellings. */
    record Option(String declaration, boolean ignored) {
        boolean needsValue() {
            return declaration.endsWith("=");
        }

        boolean allowsValue() {
            return declaration.contains("=");
        }
    }

    private static final Pattern LETTER_AND_NUMBER = Pattern.compile("-\\w\\d+");

    private final Map<String, Option> bySpelling;
    private final boolean openEnded;

    private ToolOptions(Map<String, Option> bySpelling, boolean openEnded) {
        this.bySpelling = bySpelling;
        this.openEnded = openEnded;
    }

    public static ToolOptions of(String... declarations) {
        return new ToolOptions(Map.of(), false).and(declarations);
    }

    /** These options and more. */
    public ToolOptions and(String... declarations) {
        return plus(declarations, false);
    }

    /** These options, and others that the real tool has and that give only a note here. */
    public ToolOptions ignoring(String... declarations) {
        return plus(declarations, true);
    }

    /**
     * These options and any other, for a tool that has too many to declare. One dash then does as well as two, except
     * before {@code name=value}, and nothing may be cut short or run together but a letter and a number. An undeclared
     * option takes the next word, unless that is an option too. {@link ToolArguments#inOrder} gives them all.
     */
    public ToolOptions andAnyOther() {
        return new ToolOptions(bySpelling, true);
    }

    public ToolArguments parse(ToolCommand command, Notes notes) {
        ToolArguments arguments = new ToolArguments(bySpelling);
        Deque<String> words = new ArrayDeque<>(command.arguments());
        while (!words.isEmpty() && (openEnded || !words.getFirst().equals("--"))) {
            String word = words.removeFirst();
            String name = word.split("=", 2)[0];
            if (!word.startsWith("-") || word.equals("-")) {
                arguments.addOperand(command.setting("argument", word));
            } else if (openEnded) {
                takeAny(word, words, command, arguments, notes);
            } else if (word.startsWith("--") || bySpelling.containsKey(name)) {
                take(complete(name, command), attachedTo(word), words, command, arguments, notes);
            } else {
                for (int i = 1; i < word.length(); i++) {
                    String letter = "-" + word.charAt(i);
                    boolean attached = option(letter, command).allowsValue() && i + 1 < word.length();
                    take(letter, attached ? word.substring(i + 1) : null, words, command, arguments, notes);
                    if (attached) {
                        break;
                    }
                }
            }
        }
        words.stream().skip(1).forEach(word -> arguments.addOperand(command.setting("argument", word)));
        return arguments;
    }

    private void takeAny(String word, Deque<String> words, ToolCommand command, ToolArguments arguments, Notes notes) {
        String attached = word.startsWith("--") ? attachedTo(word) : null;
        String name = attached == null ? word : word.split("=", 2)[0];
        if (bySpelling.containsKey(spelling(name))) {
            take(name, attached, words, command, arguments, notes);
        } else if (LETTER_AND_NUMBER.matcher(word).matches() && bySpelling.containsKey(word.substring(0, 2))) {
            take(word.substring(0, 2), word.substring(2), words, command, arguments, notes);
        } else {
            boolean takesNext =
                    !word.contains("=") && !words.isEmpty() && !words.getFirst().startsWith("-");
            arguments.addUndeclared(new ToolArguments.Word(name, takesNext ? words.removeFirst() : attached));
        }
    }

    private static @Nullable String attachedTo(String word) {
        int equals = word.indexOf('=');
        return equals < 0 ? null : word.substring(equals + 1);
    }

    /** How an option was declared, if it was typed with the other number of dashes. */
    private String spelling(String name) {
        if (!openEnded || bySpelling.containsKey(name) || name.startsWith("---")) {
            return name;
        }
        return name.startsWith("--") ? name.substring(1) : "-" + name;
    }

    private void take(
            String name,
            @Nullable String attached,
            Deque<String> words,
            ToolCommand command,
            ToolArguments arguments,
            Notes notes) {
        Option option = option(spelling(name), command);
        String value = attached == null && option.needsValue() ? words.pollFirst() : attached;
        if (value == null ? option.needsValue() : !option.allowsValue()) {
            String fault = value == null ? " needs a value; add one" : " takes no value; remove it";
            throw new InputException(command.origin(), command.program() + " " + name + fault);
        }
        if (option.ignored()) {
            notes.add(command.origin(), command.program() + " " + name + " is ignored");
        }
        arguments.add(
                option,
                new ToolArguments.Word(name, value),
                command.setting(name, Objects.requireNonNullElse(value, "")));
    }

    /** A long option may be cut short, as long as only one begins that way. */
    private String complete(String name, ToolCommand command) {
        if (bySpelling.containsKey(name)) {
            return name;
        }
        List<String> matches = bySpelling.keySet().stream()
                .filter(known -> known.startsWith(name))
                .toList();
        if (matches.stream().map(bySpelling::get).distinct().count() > 1) {
            throw new InputException(
                    command.origin(),
                    command.program() + " " + name + " is ambiguous; write " + String.join(" or ", matches));
        }
        return matches.isEmpty() ? name : matches.get(0);
    }

    private Option option(String name, ToolCommand command) {
        Option option = bySpelling.get(name);
        if (option == null) {
            // Every letter is one edit from every other, so only a long option gets a guess.
            String advice = name.startsWith("--")
                    ? Spelling.advice(name, bySpelling.keySet())
                    : "the modelled ones are "
                            + bySpelling.keySet().stream()
                                    .filter(known -> !option(known, command).ignored())
                                    .collect(Collectors.joining(" "));
            throw new InputException(
                    command.origin(), "unknown option " + name + " of " + command.program() + "; " + advice);
        }
        return option;
    }

    private ToolOptions plus(String[] declarations, boolean ignored) {
        Map<String, Option> all = new LinkedHashMap<>(bySpelling);
        for (String declaration : declarations) {
            Option option = new Option(declaration, ignored);
            for (String spelling : declaration.split("=", 2)[0].split(" ", -1)) {
                if (all.put(spelling, option) != null) {
                    throw new IllegalArgumentException(spelling + " is declared twice");
                }
            }
        }
        return new ToolOptions(all, openEnded);
    }
}
