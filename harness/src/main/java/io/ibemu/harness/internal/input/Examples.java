package io.ibemu.harness.internal.input;

import io.ibemu.harness.internal.input.scenario.Scenario;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;

/** The built-in scenarios, as files. Each begins with a comment that says what it is about. */
public final class Examples {
    private static final String FOLDER = "io/ibemu/examples/";
    private static final String SUFFIX = ".toml";

    private Examples() {}

    /** In alphabetical order. */
    public static List<String> names() {
        try {
            return files().stream()
                    .filter(file -> file.endsWith(SUFFIX))
                    .map(file -> file.substring(0, file.length() - SUFFIX.length()))
                    .sorted()
                    .toList();
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    public static Scenario scenario(String name) {
        return Scenario.parse(text(name), name + SUFFIX);
    }

    public static String text(String name) {
        try (InputStream in = url(name).openStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The first sentence of the opening comment. */
    public static String summary(String name) {
        String comment = text(name)
                .lines()
                .takeWhile(line -> line.startsWith("#"))
                .map(line -> line.substring(1).strip())
                .collect(Collectors.joining(" "));
        return comment.split("(?<=[.?]) ", 2)[0];
    }

    private static URL url(String name) {
        return Objects.requireNonNull(Examples.class.getResource("/" + FOLDER + name + SUFFIX), name);
    }

    /** A class loader lists no folders, so this looks beside an example that is always there. */
    private static List<String> files() throws IOException, URISyntaxException {
        URL tour = url("tour");
        if (tour.openConnection() instanceof JarURLConnection connection) {
            connection.setUseCaches(false);
            try (JarFile jar = connection.getJarFile()) {
                return jar.stream()
                        .map(JarEntry::getName)
                        .filter(entry -> entry.startsWith(FOLDER))
                        .map(entry -> entry.substring(FOLDER.length()))
                        .toList();
            }
        }
        return List.of(Objects.requireNonNull(
                Path.of(tour.toURI()).resolveSibling("").toFile().list()));
    }
}
