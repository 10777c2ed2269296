package io.ibemu.harness.internal.cluster.live.program;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.CloseHelper;

/**
 * The folder of one {@code exec}, which only its user can enter, and the shell that clears up after it. That shell waits for
 * its pipe from the JVM to close, so it also acts when the JVM is killed.
 */
public final class Workspace implements AutoCloseable {
    /** Those that are ending by themselves get a moment, and those that are told to end get two seconds. */
    private static final String JANITOR = """
            trap '' HUP INT QUIT TERM PIPE
            read -r nothing
            left() {
                grep -lsE "(IBEMU_MARK=|Max file locks +)$1" /proc/[0-9]*/environ /proc/[0-9]*/limits | cut -d/ -f3 | sort -u |
                    while read -r pid; do if grep -qs VmSize /proc/$pid/task/*/status; then echo $pid; fi; done
            }
            for signal in 0 0 TERM 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 KILL KILL KILL; do
                pids=$(left "$1")
                [ -n "$pids" ] || break
                kill -s $signal $pids
                sleep 0.1
            done
            rm -rf -- "$2"
            """;

    /** What tells the program's processes from all others: they have it in their environment, and the library sets a limit to it. */
    private final String mark = Long.toString(ThreadLocalRandom.current().nextLong(1L << 60, 1L << 61));

    private final Path folder;
    private final Process janitor;

    public Workspace() {
        Path parent = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
        try {
            folder = Files.createTempDirectory(parent, "ibemu-");
            janitor = new ProcessBuilder("/bin/sh", "-c", JANITOR, "ibemu-janitor", mark, folder.toString())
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

    Map<String, String> variables() {
        return Map.of("IBEMU_CLUSTER", folder.toString(), "IBEMU_MARK", mark);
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
