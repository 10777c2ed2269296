package io.ibemu.harness.internal.cluster.live.program;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The user's command, run with the library preloaded. It has the terminal to itself. */
public final class UserProgram {
    private UserProgram() {}

    public static Process start(List<String> words, Workspace workspace, Path library) {
        ProcessBuilder builder = new ProcessBuilder(words).inheritIO();
        Map<String, String> environment = builder.environment();
        environment.putAll(workspace.variables());
        environment.put("IBEMU_JVM", Long.toString(ProcessHandle.current().pid()));
        environment.put("IBEMU_DESCRIPTORS", System.getProperty("ibemu.descriptors", ""));
        environment.merge("LD_PRELOAD", library.toString(), (users, ours) -> users + ":" + ours);
        // AddressSanitizer would refuse to run behind a preloaded library.
        environment.merge("ASAN_OPTIONS", "verify_asan_link_order=0", (users, ours) -> ours + ":" + users);
        String locale = System.getProperty("ibemu.lc_all");
        if (locale != null) {
            environment.compute("LC_ALL", (name, launchers) -> locale.isEmpty() ? null : locale);
        }
        try {
            Process program = builder.start();
            Relay.to(program);
            return program;
        } catch (IOException e) {
            boolean isLine = words.size() == 1 && words.get(0).contains(" ");
            throw new InputException(
                    Origin.NONE,
                    "cannot run '" + words.get(0) + "'; "
                            + (isLine
                                    ? "put a command line after sh -c"
                                    : "check that it is installed, on the PATH and executable"));
        }
    }
}
