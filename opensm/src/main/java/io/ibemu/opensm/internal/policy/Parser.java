package io.ibemu.opensm.internal.policy;

import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.opensm.internal.options.CNumber;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** Holds a file's tokens to the {@link Grammar}, and says what is wrong with those that do not fit. */
final class Parser {
    private static final Set<String> NEVER_EMPTY = Set.of("port-groups", "qos-ulps");
    private static final int MOST_CHARACTERS_SHOWN = 60;

    private final TextFile file;
    private final Notes notes;
    private final List<Token> tokens;
    private int next;

    private Parser(TextFile file, Notes notes) {
        this.file = file;
        this.notes = notes;
        tokens = Tokens.of(file.text());
    }

    static Block parse(TextFile file, Notes notes) throws Rejection {
        return new Parser(file, notes).block(Grammar.FILE, Origin.of(file.name()));
    }

    private Block block(String name, Origin origin) throws Rejection {
        List<Field> fields = new ArrayList<>();
        List<Block> children = new ArrayList<>();
        while (next < tokens.size()) {
            Token token = tokens.get(next++);
            String keyword = token.kind() == Token.KEYWORD ? token.text() : "";
            if (Grammar.children(name).contains(keyword)) {
                children.add(block(keyword, origin(token)));
            } else if (Grammar.fields(name).contains(keyword)) {
                if (Grammar.isSingle(keyword)
                        && fields.stream().anyMatch(field -> field.keyword().equals(keyword))) {
                    throw new Rejection(origin(token), "this " + name + " has a second '" + keyword + "'; keep one");
                }
                fields.add(field(token, name));
            } else if (!keyword.equals(Grammar.END + name)) {
                throw misplaced(token, name);
            } else if (NEVER_EMPTY.contains(name) && fields.isEmpty() && children.isEmpty()) {
                throw new Rejection(origin, name + " is empty; remove it");
            } else {
                return new Block(name, origin, fields, children);
            }
        }
        if (!name.equals(Grammar.FILE)) {
            throw new Rejection(origin, "this " + name + " does not end; add " + Grammar.END + name);
        }
        return new Block(name, origin, fields, children);
    }

    /** A value runs to the next keyword, over any number of lines. */
    private Field field(Token keyword, String block) throws Rejection {
        int first = next;
        StringBuilder kinds = new StringBuilder();
        while (next < tokens.size() && tokens.get(next).kind() != Token.KEYWORD) {
            kinds.append(tokens.get(next++).kind());
        }
        List<Token> value = tokens.subList(first, next);
        Shape shape = Grammar.shape(keyword.text());
        Matcher fitting = shape.kinds.matcher(kinds);
        int fit = fitting.lookingAt() ? fitting.end() : 0;
        if (fit > 0 && fit < value.size()) {
            Token surplus = value.get(fit);
            if (surplus.line() > value.get(fit - 1).line() || surplus.line() > keyword.line() || isInvisible(surplus)) {
                throw misplaced(surplus, block);
            }
        }
        if (fit == 0 || fit < value.size()) {
            throw new Rejection(
                    origin(keyword),
                    "'" + shown(keyword) + "' needs " + shape.wanted + " after '" + keyword.text() + "'"
                            + (shape == Shape.NAME || shape == Shape.NAMES
                                    ? "; put a name in double quotes if it has a comma or a keyword in it"
                                    : kinds.indexOf("n") >= 0 ? "; a hexadecimal number needs its 0x" : ""));
        }
        value.forEach(this::noteOctal);
        return new Field(keyword.text(), origin(keyword), value);
    }

    private void noteOctal(Token token) {
        if (token.kind() == Token.NUMBER && token.text().matches("0+(?:[89]|[1-9]\\d)\\d*")) {
            notes.add(
                    origin(token),
                    "OpenSM reads " + token.text() + " as octal, so it is "
                            + Long.toUnsignedString(CNumber.at(token.text(), 0).value())
                            + "; drop the leading 0, or write 0x for hexadecimal");
        }
    }

    private Rejection misplaced(Token token, String block) {
        String line = line(token);
        String cause;
        if (token.text().startsWith("\r")) {
            cause = "this line ends in CR LF; convert the file with dos2unix";
        } else if (token.text().startsWith("\uFEFF")) {
            cause = "the file starts with a byte order mark; save it without one";
        } else if (token.text().startsWith("#")) {
            cause = "the last comment has no line feed after it; add one";
        } else if (line.indexOf('\u00A0') >= 0) {
            cause = "this line has a non-breaking space; type a plain one";
        } else if (token.kind() == Token.KEYWORD
                && !line.startsWith(token.text().replaceAll("[,:].*", ""))) {
            cause = "'" + shown(token) + "' has the keyword '" + token.text()
                    + "' in it; put a name in double quotes, and one keyword on a line";
        } else {
            List<String> allowed = Stream.of(
                            Grammar.fields(block),
                            Grammar.children(block),
                            block.equals(Grammar.FILE) ? List.<String>of() : List.of(Grammar.END + block))
                    .flatMap(List::stream)
                    .toList();
            cause = "'" + shown(token) + "' cannot stand " + (block.equals(Grammar.FILE) ? "here" : "in " + block)
                    + "; "
                    + Spelling.advice(
                            line.replaceFirst("(?s)(?<=:).*|\\s+(?:\\d|#).*", "")
                                    .replace(" ", ""),
                            allowed);
        }
        return new Rejection(origin(token), cause);
    }

    private static boolean isInvisible(Token token) {
        return token.text().matches("(?s)[\\r#\\u00A0].*");
    }

    private String shown(Token token) {
        String line = line(token);
        return line.length() <= MOST_CHARACTERS_SHOWN ? line : line.substring(0, MOST_CHARACTERS_SHOWN) + "...";
    }

    private String line(Token token) {
        return file.text().split("\n", token.line() + 1)[token.line() - 1].strip();
    }

    private Origin origin(Token token) {
        return new Origin(file.name(), token.line());
    }
}
