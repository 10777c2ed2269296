package io.ibemu.harness.internal.input.command;

import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A workload's command line.
 *
 * @param program the tool's name, without its directory
 * @param arguments the words after it
 * @param source the setting that held the line, with its origin and the folder of any file that it names
 */
public record ToolCommand(String program, List<String> arguments, Setting source) {
    /** {@code $ }, {@code # }, {@code user@host:~$ } or {@code [root@host ~]# }. */
    private static final Pattern PROMPT = Pattern.compile("\\s*(\\[[^\\]]*]|[\\w.-]+@\\S+)?[$#]\\s");

    public ToolCommand {
        arguments = List.copyOf(arguments);
    }

    /** Reads a line as pasted from a terminal: a prompt, {@code sudo} and variables may come before the program. */
    public static ToolCommand parse(Setting command, Notes notes) {
        Matcher prompt = PROMPT.matcher(command.text());
        List<String> words =
                ShellWords.split(command.text().substring(prompt.lookingAt() ? prompt.end() : 0), command.origin());
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            if (word.contains("=")) {
                notes.add(command.origin(), "the environment variable " + word + " is ignored");
            } else if (!word.equals("sudo")) {
                return new ToolCommand(
                        word.substring(word.lastIndexOf('/') + 1), words.subList(i + 1, words.size()), command);
            }
        }
        throw command.mustBe("a command line such as 'ib_write_bw -s 65536'");
    }

    public Origin origin() {
        return source.origin();
    }

    /** A word of this command, to be read as a number, a size or a path. */
    public Setting setting(String name, String text) {
        return new Setting(program + " " + name, text, origin(), source.folder());
    }
}
