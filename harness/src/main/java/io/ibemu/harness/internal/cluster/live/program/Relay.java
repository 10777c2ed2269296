package io.ibemu.harness.internal.cluster.live.program;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Passes the signals that would end the JVM on to a program, which so keeps its cluster for as long as it cares to live. A
 * shutdown hook would not do: it can neither tell the signals apart nor outlast one.
 */
final class Relay {
    private static final int PROCESS_GROUP_FIELD = 2;
    private static final int TERMINALS_GROUP_FIELD = 5;

    private Relay() {}

    static void to(Process program) {
        handle("TERM", () -> send("TERM", program));
        handle("HUP", () -> send("HUP", program));
        handle("INT", () -> {
            if (!getsCtrlC()) {
                send("INT", program);
            }
        });
    }

    private static void send(String signal, Process program) {
        try {
            if (program.isAlive()) {
                new ProcessBuilder("/bin/sh", "-c", "kill -s " + signal + " " + program.pid()).start();
            }
        } catch (IOException e) {
            program.destroy();
        }
    }

    /** In a terminal's foreground, the program has had the same Ctrl-C. */
    private static boolean getsCtrlC() {
        try {
            String stat = Files.readString(Path.of("/proc/self/stat"));
            String[] fields = stat.substring(stat.lastIndexOf(") ") + 2).split(" ", -1);
            return fields[PROCESS_GROUP_FIELD].equals(fields[TERMINALS_GROUP_FIELD]);
        } catch (IOException e) {
            return false;
        }
    }

    /** By reflection, since naming {@code sun.misc.Signal} draws a warning that cannot be turned off. */
    private static void handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
        } catch (ReflectiveOperationException e) {
            // A JVM that keeps its signals ends at one, and the workspace's shell then ends the program.
        }
    }
}
