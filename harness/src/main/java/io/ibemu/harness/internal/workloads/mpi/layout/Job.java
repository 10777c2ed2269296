package io.ibemu.harness.internal.workloads.mpi.layout;

import io.ibemu.harness.internal.input.command.ToolCommand;
import java.util.List;
import java.util.Map;

/**
 * What a launcher is asked to start.
 *
 * @param programs the command line that the ranks of each part get
 * @param parts in order of rank
 */
public record Job(List<ToolCommand> programs, List<Part> parts, Sharing sharing) {
    public static final int MAX_RANKS = 1 << 16;

    /** What the launcher makes of more ranks on a host than it has cores. */
    public enum Sharing {
        FORBIDDEN,
        ALLOWED,
        ASKED_FOR
    }

    /**
     * Ranks that are started alike. Parts that have the same dealing are dealt as one, and then take their ranks in turn.
     *
     * @param ranks 0 if the hosts decide
     * @param localEnvironment stands in for the environment on the first host, where the launcher is taken to run
     */
    public record Part(
            int ranks,
            Dealing dealing,
            Map<String, String> environment,
            Map<String, String> localEnvironment,
            Binding binding) {

        /** The program's own wrappers and variables override the launcher's binding. */
        public static Part of(int ranks, Dealing dealing, ToolCommand program, Binding binding) {
            return new Part(ranks, dealing, program.environment(), program.environment(), Binding.of(program, binding));
        }

        public Part withLocalEnvironment(Map<String, String> variables) {
            return new Part(ranks, dealing, environment, variables, binding);
        }
    }

    /** A program that is typed without a launcher, with so many ranks, or 0 if the hosts decide. */
    public static Job of(ToolCommand program, int ranks) {
        return new Job(
                List.of(program),
                List.of(Part.of(ranks, SlotMapping.EVEN_BLOCKS, program, Binding.NONE)),
                Sharing.ALLOWED);
    }

    /** A job with no command line, whose ranks only the scenario places. */
    public static Job plain(Map<String, String> environment) {
        return new Job(
                List.of(),
                List.of(new Part(0, SlotMapping.EVEN_BLOCKS, environment, environment, Binding.NONE)),
                Sharing.ALLOWED);
    }

    /** All parts run this one, with these arguments. */
    public ToolCommand program() {
        return programs.get(0);
    }
}
