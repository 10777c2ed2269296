package io.ibemu.harness.internal.input.command;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A shell's quoting, with no expansion of any kind. */
public final class ShellWords {
    private ShellWords() {}

    /** Splits one command into words. A comment and a final {@code &} are dropped. */
    public static List<String> split(String line, Origin origin) {
        String text = line.replace("\r\n", "\n").strip();
        List<String> words = new ArrayList<>();
        int at = 0;
        while (at < text.length() && text.charAt(at) != '#') {
            char c = text.charAt(at);
            if (text.startsWith("\\\n", at)) {
                at += 2;
            } else if (isSpace(c) || (c == '&' && at == text.length() - 1)) {
                at++;
            } else if (isOperator(c)) {
                throw new InputException(
                        origin,
                        "'" + c + "' needs a shell, and none is run; give one command, with no pipe or redirection");
            } else {
                at = word(text, at, words, origin);
            }
        }
        int nextLine = text.indexOf('\n', at);
        if (nextLine >= 0) {
            throw new InputException(origin, "the command goes on after a comment; move the comment to its end");
        }
        return words;
    }

    /** Quotes words so that {@link #split}, or a shell, gives them back. */
    public static String join(List<String> words) {
        StringJoiner line = new StringJoiner(" ");
        for (String word : words) {
            line.add(word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'");
        }
        return line.toString();
    }

    /** Adds the word that begins at {@code start}, and returns where it ends. */
    private static int word(String text, int start, List<String> words, Origin origin) {
        StringBuilder word = new StringBuilder();
        char quote = 0;
        int at = start;
        while (at < text.length() && (quote != 0 || !(isSpace(text.charAt(at)) || isOperator(text.charAt(at))))) {
            char c = text.charAt(at++);
            if (c == '\\' && at < text.length() && escapes(quote, text.charAt(at))) {
                char escaped = text.charAt(at++);
                if (escaped != '\n') {
                    word.append(escaped);
                }
            } else if (quote == 0 && (c == '"' || c == '\'')) {
                quote = c;
            } else if (quote != 0 && c == quote) {
                quote = 0;
            } else {
                word.append(c);
            }
        }
        if (quote != 0) {
            throw new InputException(origin, "the command has an unclosed " + quote + " quote; close it");
        }
        words.add(word.toString());
        return at;
    }

    private static boolean escapes(char quote, char next) {
        return quote == 0 || (quote == '"' && "$`\"\\\n".indexOf(next) >= 0);
    }

    private static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    private static boolean isOperator(char c) {
        return "|&;<>".indexOf(c) >= 0;
    }
}
