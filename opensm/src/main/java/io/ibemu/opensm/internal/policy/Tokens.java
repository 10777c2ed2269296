package io.ibemu.opensm.internal.policy;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Cuts a policy file up as OpenSM does. A keyword counts wherever it stands, even inside a name, and blanks count only in
 * quotes. The keywords so far in a line decide whether digits and marks are text.
 */
final class Tokens {
    private static final String BLANKS = "[ \\t]*+";
    private static final String MARKS = ",-:*";

    private static final Pattern PIECE = Pattern.compile("(?<end>(?:#[^\\n]*+)?\\n)|(?<blank>[ \\t]++)"
            + "|\"(?<quoted>[^\"]*+)\"|(?<number>0[xX]\\p{XDigit}++|\\d++)|(?<keyword>"
            + Stream.concat(Grammar.fieldWords().stream().sorted().map(Tokens::spelling), Grammar.blockWords().stream())
                    .collect(Collectors.joining("|"))
            + ")|(?<type>(?i)ca|switch|router|self|all)|(?s:.)");

    private final List<Token> tokens = new ArrayList<>();

    /** Those of the fields that this line has begun. */
    private final Set<Shape> shapes = EnumSet.noneOf(Shape.class);

    /** Text that has not yet become a token. */
    private final StringBuilder pending = new StringBuilder();

    private boolean hasPending;
    private int line = 1;

    private Tokens() {}

    static List<Token> of(String text) {
        Tokens all = new Tokens();
        Matcher piece = PIECE.matcher(text);
        while (piece.find()) {
            all.take(piece);
        }
        all.endText();
        return all.tokens;
    }

    /** The protocols of {@code qos-ulps} may have any letter case, and no other keyword may. */
    private static String spelling(String field) {
        return field.replace(",", BLANKS + "," + BLANKS)
                .replace(":", BLANKS + ":" + BLANKS)
                .replaceFirst("^(default|ipoib|sdp|rds|iser|srp|any)\\b", "(?i:$1)");
    }

    private void take(Matcher piece) {
        String text = piece.group();
        String quoted = piece.group("quoted");
        boolean inNames = shapes.contains(Shape.NAME) || shapes.contains(Shape.NAMES);
        if (piece.start("end") >= 0) {
            endText();
            shapes.clear();
            line++;
        } else if (quoted != null) {
            addText(quoted);
            line += (int) quoted.chars().filter(c -> c == '\n').count();
        } else if (shapes.contains(Shape.REMARK)) {
            addText(text);
        } else if (piece.start("keyword") >= 0) {
            String keyword = text.replace(" ", "").replace("\t", "").toLowerCase(Locale.ROOT);
            add(Token.KEYWORD, keyword);
            if (keyword.endsWith(":")) {
                shapes.add(Grammar.shape(keyword));
            }
        } else if (piece.start("number") >= 0 && !inNames) {
            add(Token.NUMBER, text);
        } else if (piece.start("type") >= 0 && shapes.contains(Shape.NODE_TYPES)) {
            add(Token.NODE_TYPE, text.toUpperCase(Locale.ROOT));
        } else if (text.equals(",") || (!inNames && MARKS.contains(text))) {
            add(text.charAt(0), text);
        } else if (piece.start("blank") < 0) {
            addText(text);
        }
    }

    private void addText(String text) {
        pending.append(text);
        hasPending = true;
    }

    private void add(char kind, String text) {
        endText();
        tokens.add(new Token(kind, text, line));
    }

    private void endText() {
        if (hasPending) {
            tokens.add(new Token(Token.TEXT, pending.toString(), line));
            pending.setLength(0);
            hasPending = false;
        }
    }
}
