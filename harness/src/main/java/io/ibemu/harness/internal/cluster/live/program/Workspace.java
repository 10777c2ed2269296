package io.ibemu.harness.internal.cluster.live.program;

import java.util.concurrent.CompletableFuture;
import org.agrona.CloseHelper;
import java.nio.file.Files;
import java.io.IOException;
import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import java.nio.file.Path;
/**
 * The folder of one {@code exec}, which only its user can enter, and the shell that clears up after it. That shell waits for
 * its pipe from the JVM to close, so it also acts when the JVM is killed.
 */
public final class Workspace implements AutoCloseable {
    /** The variable that gives the folder to the library, and marks the processes that must end with the cluster. */
    static final String VARIABLE = "IBEMU_CLUSTER";

    /** Those that are ending by themselves get a moment, and those that are told to end get two seconds. */
    private static final String JANITOR = """
            trap '' HUP INT QUIT TERM PIPE
            read -r nothing
            left() { grep -lszxF "$1" /proc/[0-9]*/environ | cut -d/ -f3; }
            for signal in 0 0 TERM 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 KILL KILL KILL; do
                pids=$(left "$1")
                [ -n "$pids" ] || break
                kill -s $signal $pids
                sleep 0.1
            done
            rm -rf -- "$2"
            """;

    private final Path folder;
    private final Process janitor;

    public Workspace() {
        Path parent = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
        try {
            folder = Files.createTempDirectory(parent, "ibemu-");
            janitor = new ProcessBuilder("/bin/sh", "-c", JANITOR, "ibemu-janitor", VARIABLE + "=" + folder, folder.toString())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new InputException(
                    Origin.of(parent),
                    "cannot make a folder here (" + e.getMessage() + "); choose another, as in"
                            + " IBEMU_JAVA_OPTS=-Djava.io.tmpdir=/var/tmp");
        }
    }

    public Path folder() {
        return folder;
    }

    /** Starts to end the processes that are left, and to delete the folder. */
    public CompletableFuture<Process> clear() {
        CloseHelper.quietClose(janitor.getOutputStream());
        return janitor.onExit();
    }

    @Override
    public void close() {
        clear().join();
    }
}
