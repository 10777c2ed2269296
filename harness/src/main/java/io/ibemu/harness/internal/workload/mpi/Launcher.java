package io.ibemu.harness.internal.workload.mpi;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.harness.internal.command.ToolCommand;
import io.ibemu.harness.internal.scenario.Setting;
import io.ibemu.harness.internal.workload.mpi.osu.Osu;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A command line, split into what {@code mpirun} or {@code srun} asks for and the program that it starts.
 *
 * @param ranks how many in all, or 0 if it does not say
 * @param ranksPerHost likewise
 * @param hosts likewise
 */
record Launcher(int ranks, int ranksPerHost, int hosts, ToolCommand program) {
    static final List<String> PROGRAMS = List.of("mpirun", "mpiexec", "srun");

    private static final Set<String> RANKS = Set.of("np", "n", "ntasks");
    private static final Set<String> RANKS_PER_HOST = Set.of("ppn", "npernode", "perhost", "ntasks-per-node");

    static Launcher parse(ToolCommand command, Notes notes) {
        if (!PROGRAMS.contains(command.program())) {
            return new Launcher(0, 0, 0, command);
        }
        List<String> words = command.arguments();
        int at = 0;
        while (at < words.size() && !fileName(words.get(at)).startsWith("osu_")) {
            at++;
        }
        String name = at < words.size() ? fileName(words.get(at)) : "";
        if (!Osu.PROGRAMS.contains(name)) {
            throw new InputException(
                    command.origin(),
                    command.program() + " starts no program that ibemu imitates; "
                            + Spelling.advice(name, Osu.PROGRAMS));
        }
        ToolCommand program = new ToolCommand(name, words.subList(at + 1, words.size()), command.source());
        return read(command, split(words.subList(0, at)), program, notes);
    }

    private static Launcher read(ToolCommand command, List<String> words, ToolCommand program, Notes notes) {
        int ranks = 0;
        int ranksPerHost = 0;
        int hosts = 0;
        List<String> ignored = new ArrayList<>();
        boolean slurm = command.program().equals("srun");
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            String option = word.startsWith("-") ? word.replaceFirst("--?", "") : "";
            String value = i + 1 < words.size() ? words.get(i + 1) : "";
            if (RANKS.contains(option)) {
                ranks = count(command, word, words, ++i);
            } else if (slurm && (option.equals("N") || option.equals("nodes"))) {
                hosts = count(command, word, words, ++i);
            } else if (RANKS_PER_HOST.contains(option) || option.equals("N")) {
                ranksPerHost = count(command, word, words, ++i);
            } else if (option.equals("map-by") && value.matches("ppr:\\d+:node")) {
                ranksPerHost = count(command, word, List.of(value.split(":", -1)), 1);
                i++;
            } else {
                ignored.add(word);
            }
        }
        if (!ignored.isEmpty()) {
            notes.add(
                    command.origin(),
                    "'" + String.join(" ", ignored) + "' of " + command.program()
                            + " is ignored; 'on' and 'ranks_per_host' place the ranks");
        }
        return new Launcher(ranks, ranksPerHost, hosts, program);
    }

    /** Parts {@code --ntasks=4} and {@code -n4} from their values. */
    private static List<String> split(List<String> words) {
        return words.stream()
                .flatMap(word -> word.matches("-[nN]\\d+")
                        ? List.of(word.substring(0, 2), word.substring(2)).stream()
                        : List.of(word.startsWith("--") ? word.split("=", 2) : new String[] {word}).stream())
                .toList();
    }

    private static int count(ToolCommand command, String option, List<String> words, int at) {
        String text = at < words.size() ? words.get(at) : "";
        return (int) new Setting(
                        command.program() + " " + option,
                        text,
                        command.origin(),
                        command.source().folder())
                .integer(1, Placement.MAX_RANKS);
    }

    private static String fileName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
