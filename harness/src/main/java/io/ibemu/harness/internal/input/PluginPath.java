package io.ibemu.harness.internal.input;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What {@code IBEMU_PLUGINS} names, which the launcher has put on the class path: jars, folders of classes, and {@code FOLDER/*}. */
public record PluginPath(String text) {
    public static final String VARIABLE = "IBEMU_PLUGINS";

    public static PluginPath ofEnvironment() {
        return new PluginPath(System.getenv().getOrDefault(VARIABLE, ""));
    }

    /**
     * Each jar or folder, once.
     *
     * @throws InputException if one is not there
     */
    public List<Path> entries() {
        Map<Path, Path> byRealPath = new LinkedHashMap<>();
        for (String entry : text.split(File.pathSeparator, -1)) {
            try {
                for (Path path : expand(entry)) {
                    byRealPath.putIfAbsent(path.toRealPath(), path);
                }
            } catch (IOException | InvalidPathException e) {
                throw new InputException(
                        Origin.of(VARIABLE), entry + " is not there, or cannot be read; correct the path");
            }
        }
        return List.copyOf(byRealPath.values());
    }

    /** Whether a file is one of the jars, under this name or through a link. */
    public boolean includes(Path file) {
        try {
            for (Path entry : entries()) {
                if (Files.isRegularFile(entry) && Files.isSameFile(entry, file)) {
                    return true;
                }
            }
            return false;
        } catch (IOException absent) {
            return false;
        }
    }

    /** The jars, and all files in the folders. */
    public List<Path> files() {
        List<Path> files = new ArrayList<>();
        for (Path entry : entries()) {
            try (Stream<Path> all = Files.walk(entry, FileVisitOption.FOLLOW_LINKS)) {
                all.filter(Files::isRegularFile).sorted().forEach(files::add);
            } catch (IOException | UncheckedIOException e) {
                throw new InputException(Origin.of(VARIABLE), entry + " cannot be read (" + e + "); correct the path");
            }
        }
        return files;
    }

    private static List<Path> expand(String entry) throws IOException {
        if (!entry.equals("*") && !entry.endsWith(File.separator + "*")) {
            return entry.isEmpty() ? List.of() : List.of(Path.of(entry));
        }
        try (Stream<Path> all = Files.list(Path.of(entry).resolveSibling(""))) {
            return all.filter(file -> file.toString().matches("(?s).*\\.(jar|JAR)"))
                    .sorted()
                    .toList();
        }
    }
}
