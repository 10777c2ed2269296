package io.ibemu.core.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.opentest4j.TestAbortedException;

/** What tests need beyond a JDK. Without it a test skips with the reason, except in CI, where it fails. */
public final class Prerequisites {
    private Prerequisites() {}

    /** The project's top folder. */
    public static Path root() {
        return Path.of(System.getProperty("ibemu.root", "..")).toAbsolutePath().normalize();
    }

    /** A file or folder of Linux's and OpenSM's answers: the project's own, unless {@code ibemu.shared} names others. */
    public static Path reference(String relative) {
        return data("core/src/test/reference", relative);
    }

    /** A file or folder that is not ours to ship, such as the topology of a real cluster. */
    public static Path shared(String relative) {
        return data("../shared", relative);
    }

    /** A program on the search path. */
    public static Path program(String name) {
        Optional<Path> found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
        require(found.isPresent(), name + " is not installed");
        return found.orElseThrow();
    }

    public static void require(boolean met, String reason) {
        if (met) {
            return;
        }
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            throw new AssertionError(reason);
        }
        throw new TestAbortedException(reason);
    }

    private static Path data(String usualFolder, String relative) {
        String chosen = System.getProperty("ibemu.shared", "");
        Path path = root().resolve(chosen.isEmpty() ? usualFolder : chosen)
                .resolve(relative)
                .normalize();
        require(Files.exists(path), path + " is missing; set -Dibemu.shared to a folder that has it");
        return path;
    }
}
