package io.ibemu.harness.internal.input.command;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
    private static final int MOST_LISTED = 32;

    /**
     * An option under all its spellings.
     *
     * @param refusal why it cannot be used, and what to do instead
     */
    record Option(
            String declaration, boolean ignored, @Nullable String refusal) {
        List<String> spellings() {
            return List.of(declaration.split("=", 2)[0].split(" ", -1));
        }

        boolean needsValue() {
            return declaration.endsWith("=");
        }

        boolean allowsValue() {
            return declaration.contains("=");
        }
    }

    /**
     * An option or an operand, before it is accepted.
     *
     * @param option null for an operand
     */
    private record Given(@Nullable Option option, ToolArguments.Word word, Setting value) {
        static Given operand(String word, ToolCommand command) {
            return new Given(null, new ToolArguments.Word("", word), command.setting("argument", word));
        }
    }

    private enum Syntax {
        UNTIL_OPERAND,
        LONG_ONLY
    }

    private final Map<String, Option> bySpelling;
    private final Set<Syntax> syntax;

    /** For an option, those beside which the tool would pass it over or refuse it. */
    private final Map<Option, List<Option>> rivals;

    private ToolOptions(Map<String, Option> bySpelling, Set<Syntax> syntax, Map<Option, List<Option>> rivals) {
        this.bySpelling = bySpelling;
        this.syntax = syntax;
        this.rivals = rivals;
    }

    public static ToolOptions of(String... declarations) {
        return new ToolOptions(Map.of(), Set.of(), Map.of()).and(declarations);
    }

    /** These options and more. */
    public ToolOptions and(String... declarations) {
        return plus(declarations, false, null);
    }

    /** These options, and others that cannot change the answer, and give only a note. */
    public ToolOptions ignoring(String... declarations) {
        return plus(declarations, true, null);
    }

    /**
     * These options, and others that would change the answer and are not modelled.
     *
     * @param reason follows the option's name, as in "needs a GPU; remove it"
     */
    public ToolOptions refusing(String reason, String... declarations) {
        return plus(declarations, true, reason);
    }

    /** The options end at the first word that is none, as those of a program that starts another do. */
    public ToolOptions untilOperand() {
        return with(Syntax.UNTIL_OPERAND);
    }

    /** As {@code getopt_long_only} reads them: a long option, whole or cut short, may have one dash. */
    public ToolOptions longOnly() {
        return with(Syntax.LONG_ONLY);
    }

    /** Where an override sets the first option, the others are taken off the command line, so that it counts. */
    public ToolOptions replacing(String option, String... others) {
        Map<Option, List<Option>> all = new HashMap<>(rivals);
        all.put(declared(option), Stream.of(others).map(this::declared).toList());
        return new ToolOptions(bySpelling, syntax, all);
    }

    public ToolArguments parse(ToolCommand command, Notes notes) {
        return parse(command, Overrides.NONE, notes);
    }

    /** Reads a command line as if some options had been written in the place of those that it has. */
    public ToolArguments parse(ToolCommand command, Overrides overrides, Notes notes) {
        List<Given> given = split(command);
        for (Setting override : overrides.settings()) {
            apply(override, command, given, notes);
        }
        ToolArguments arguments = new ToolArguments(bySpelling);
        given.forEach(each -> accept(each, arguments, notes));
        return arguments;
    }

    private List<Given> split(ToolCommand command) {
        List<Given> given = new ArrayList<>();
        Deque<String> words = new ArrayDeque<>(command.arguments());
        while (!words.isEmpty() && !words.getFirst().equals("--")) {
            String word = words.removeFirst();
            String name = word.split("=", 2)[0];
            if (!word.startsWith("-") || word.equals("-")) {
                given.add(Given.operand(word, command));
                if (syntax.contains(Syntax.UNTIL_OPERAND)) {
                    words.addFirst("--");
                    break;
                }
            } else if (word.startsWith("--") || bySpelling.containsKey(name)) {
                given.add(take(complete(name, command), attachedTo(word), words, command));
            } else if (isLongWithOneDash(name)) {
                given.add(take(complete("-" + name, command), attachedTo(word), words, command));
            } else {
                for (int i = 1; i < word.length(); i++) {
                    String letter = "-" + word.charAt(i);
                    boolean attached = option(letter, command).allowsValue() && i + 1 < word.length();
                    given.add(take(letter, attached ? word.substring(i + 1) : null, words, command));
                    if (attached) {
                        break;
                    }
                }
            }
        }
        words.stream().skip(1).forEach(word -> given.add(Given.operand(word, command)));
        return given;
    }

    /** A whole long name counts for any tool, since pasting turns its two dashes into one. */
    private boolean isLongWithOneDash(String name) {
        return syntax.contains(Syntax.LONG_ONLY)
                ? bySpelling.keySet().stream().anyMatch(known -> known.startsWith("-" + name))
                : bySpelling.containsKey("-" + name);
    }

    private static @Nullable String attachedTo(String word) {
        int equals = word.indexOf('=');
        return equals < 0 ? null : word.substring(equals + 1);
    }

    private Given take(String name, @Nullable String attached, Deque<String> words, ToolCommand command) {
        Option option = option(name, command);
        String value = attached == null && option.needsValue() ? words.pollFirst() : attached;
        if (value == null ? option.needsValue() : !option.allowsValue()) {
            String fault = value == null ? " needs a value; add one" : " takes no value; remove it";
            throw new InputException(command.origin(), command.program() + " " + name + fault);
        }
        return new Given(
                option,
                new ToolArguments.Word(name, value),
                command.setting(name, Objects.requireNonNullElse(value, "")));
    }

    /** {@code false} only takes an option away, and {@code true} gives one that needs no value. */
    private void apply(Setting override, ToolCommand command, List<Given> given, Notes notes) {
        String name = spellingOf(override, command);
        Option option = declared(name);
        given.removeIf(earlier -> option.equals(earlier.option()));
        boolean isSwitch = option.needsValue()
                ? override.text().equalsIgnoreCase("false")
                : !option.allowsValue() || override.isBool();
        Setting value =
                new Setting(command.program() + " " + name, override.text(), override.origin(), override.folder());
        if (isSwitch && !value.bool()) {
            return;
        }
        for (Option rival : rivals.getOrDefault(option, List.of())) {
            if (given.removeIf(earlier -> rival.equals(earlier.option()))) {
                Overrides.noteReplaced(rival.spellings().get(0), override, notes);
            }
        }
        given.add(
                isSwitch
                        ? new Given(option, new ToolArguments.Word(name, null), value.withText(""))
                        : new Given(option, new ToolArguments.Word(name, value.text()), value));
    }

    /** An override's name is never cut short, so that it means the same when the tool gains an option. */
    private String spellingOf(Setting override, ToolCommand command) {
        String name = override.key();
        for (String spelling : List.of("-" + name, "--" + name)) {
            if (bySpelling.containsKey(spelling)) {
                return spelling;
            }
        }
        List<String> names = bySpelling.keySet().stream()
                .filter(known -> declared(known).refusal() == null)
                .map(known -> known.replaceFirst("^--?", ""))
                .toList();
        // Every letter is one edit from every other, so only a long name gets a guess.
        List<String> longNames =
                names.stream().filter(known -> known.length() > 1).toList();
        String advice = name.length() > 1 && Spelling.nearest(name, longNames).isPresent()
                ? Spelling.advice(name, longNames)
                : "choose from " + String.join(", ", names.subList(0, Math.min(names.size(), MOST_LISTED)))
                        + (names.size() > MOST_LISTED ? ", ..." : "");
        throw new InputException(override.origin(), command.program() + " has no option '" + name + "'; " + advice);
    }

    private static void accept(Given given, ToolArguments arguments, Notes notes) {
        Option option = given.option();
        Setting value = given.value();
        if (option == null) {
            arguments.addOperand(value);
            return;
        }
        if (option.refusal() != null) {
            throw new InputException(value.origin(), value.key() + " " + option.refusal());
        }
        if (option.ignored()) {
            notes.add(value.origin(), value.key() + " is ignored: it changes nothing in the model");
        }
        arguments.add(option, given.word(), value);
    }

    private Option declared(String spelling) {
        return Objects.requireNonNull(bySpelling.get(spelling), spelling);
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

    private ToolOptions with(Syntax more) {
        return new ToolOptions(
                bySpelling, Stream.concat(syntax.stream(), Stream.of(more)).collect(Collectors.toSet()), rivals);
    }

    private ToolOptions plus(String[] declarations, boolean ignored, @Nullable String refusal) {
        Map<String, Option> all = new LinkedHashMap<>(bySpelling);
        for (String declaration : declarations) {
            Option option = new Option(declaration, ignored, refusal);
            for (String spelling : option.spellings()) {
                if (all.put(spelling, option) != null) {
                    throw new IllegalArgumentException(spelling + " is declared twice");
                }
            }
        }
        return new ToolOptions(all, syntax, rivals);
    }
}
