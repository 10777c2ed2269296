package io.ibemu.harness.internal.cli;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.PluginException;
import io.ibemu.core.kapi.module.Plugin;
import io.ibemu.core.kapi.module.Plugins;
import io.ibemu.core.subnet.PortChoice;
import io.ibemu.harness.internal.input.PluginPath;
import io.ibemu.harness.internal.workloads.Tool;
import io.ibemu.harness.internal.workloads.Tools;
import io.ibemu.hfi1.EngineSelection;
import io.ibemu.hfi1.PioAllocation;
import io.ibemu.opensm.paths.PathRule;
import io.ibemu.opensm.routing.RoutingEngine;
import io.ibemu.verbs.kapi.provider.AdapterDriver;
import io.ibemu.verbs.moderation.ModerationPolicy;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Checks a user's plug-ins before a command starts, and tells their faults from ibemu's. */
final class UserPlugins {
    private static final List<Class<?>> KINDS = List.of(
            ModerationPolicy.class,
            RoutingEngine.class,
            PathRule.class,
            EngineSelection.class,
            PioAllocation.class,
            PortChoice.class,
            AdapterDriver.class,
            Tool.class);

    private UserPlugins() {}

    /** Loads all plug-ins, whether or not the command would, and gives the notes about them. */
    static List<String> check(PluginPath path) {
        Map<String, Path> entryByClass = new HashMap<>();
        List<Path> bare = new ArrayList<>();
        for (Path entry : path.entries()) {
            List<String> classes = pluginsIn(entry);
            if (classes.isEmpty()) {
                bare.add(entry);
            }
            for (String name : classes) {
                Path other = entryByClass.put(name, entry);
                if (other != null && !other.equals(entry)) {
                    throw refuse("both " + other + " and " + entry + " have the plug-in " + name + "; remove one");
                }
            }
        }
        if (entryByClass.isEmpty()) {
            throw refuse(path.text() + " has no plug-in; name its class in a file such as " + Plugins.SERVICES
                    + RoutingEngine.class.getName());
        }
        Plugins.load(ModerationPolicy.class, ModerationPolicy::name);
        Plugins.load(RoutingEngine.class, RoutingEngine::name);
        Plugins.load(PathRule.class, PathRule::name);
        Plugins.load(PortChoice.class, PortChoice::name);
        Plugins.load(EngineSelection.class, EngineSelection::name);
        Plugins.load(PioAllocation.class, PioAllocation::name);
        Plugins.load(AdapterDriver.class, AdapterDriver::name);
        Tools.load();
        return bare.stream()
                .map(entry -> PluginPath.VARIABLE + ": " + entry + " names no plug-in in " + Plugins.SERVICES
                        + ", and serves only as a library of the others")
                .toList();
    }

    /**
     * The message, if a failure is a plug-in's. A tool or a driver also leaves code on the event loop, where no guard
     * stands, and only the stack shows whose that is.
     */
    static Optional<String> blame(Throwable failure, PluginPath path) {
        List<Throwable> chain = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(16)
                .toList();
        for (Throwable each : chain) {
            if (each instanceof PluginException) {
                return Optional.ofNullable(each.getMessage());
            }
        }
        try {
            for (Path entry : path.entries()) {
                for (Throwable each : chain) {
                    Optional<StackTraceElement> frame = firstFrameOf(entry, each);
                    if (frame.isPresent()) {
                        return Optional.of("a plug-in of " + entry + " failed with " + each + ", at " + frame.get()
                                + "; correct or remove it");
                    }
                }
            }
        } catch (IOException | InputException unreadable) {
            failure.addSuppressed(unreadable);
        }
        return Optional.empty();
    }

    private static Optional<StackTraceElement> firstFrameOf(Path entry, Throwable failure) throws IOException {
        try (URLClassLoader alone = open(entry)) {
            return Stream.of(failure.getStackTrace())
                    .filter(frame -> !frame.getClassName().startsWith("io.ibemu."))
                    .filter(frame -> alone.findResource(frame.getClassName().replace('.', '/') + ".class") != null)
                    .findFirst();
        }
    }

    private static List<String> pluginsIn(Path entry) {
        List<String> classes = new ArrayList<>();
        try (URLClassLoader alone = open(entry)) {
            for (Class<?> kind : KINDS) {
                URL file = alone.findResource(Plugins.SERVICES + kind.getName());
                classes.addAll(file == null ? List.of() : Plugins.classesIn(file));
            }
        } catch (IOException e) {
            throw refuse(
                    entry + " cannot be read as a jar (" + e.getMessage() + "); name the jar that has the plug-in");
        }
        classes.removeIf(Plugin::isBuiltIn);
        return classes;
    }

    private static URLClassLoader open(Path entry) throws IOException {
        if (!Files.isDirectory(entry)) {
            // A class loader passes over a damaged jar in silence.
            new JarFile(entry.toFile()).close();
        }
        return new URLClassLoader(new URL[] {entry.toUri().toURL()}, null);
    }

    private static InputException refuse(String why) {
        return new InputException(Origin.of(PluginPath.VARIABLE), why);
    }
}
