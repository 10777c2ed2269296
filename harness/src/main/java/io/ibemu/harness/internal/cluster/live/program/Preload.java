package io.ibemu.harness.internal.cluster.live.program;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;

/** The library that {@code exec} preloads. It is compiled once for each version of its sources, and kept in the user's cache. */
public final class Preload {
    private static final String RESOURCES = "/META-INF/ibemu/c/";

    static final List<String> SOURCES = List.of(
            "absent.c",
            "ah.c",
            "cm.c",
            "copier.c",
            "cq.c",
            "cq_ex.c",
            "descent.c",
            "device.c",
            "events.c",
            "ibemu.h",
            "memory.c",
            "paths.c",
            "post.c",
            "protocol.h",
            "qp.c",
            "qp_ex.c",
            "session.c",
            "srq.c");

    private static final String FILE = "libibemu.so";
    private static final String NEEDS = "exec needs a C compiler and the headers of libibverbs, version 39 or later:"
            + " 'apt install gcc libc6-dev libibverbs-dev', or 'dnf install gcc rdma-core-devel'";

    private final Map<String, String> environment;
    private final List<String> command = new ArrayList<>();

    /** {@code CC} names the compiler, and {@code IBEMU_CFLAGS} adds to its options. */
    public Preload(Map<String, String> environment) {
        if (!"Linux".equals(System.getProperty("os.name"))) {
            throw new InputException(Origin.NONE, "exec runs only on Linux; use a Linux container or virtual machine");
        }
        this.environment = environment;
        List<String> compiler = words("CC");
        command.addAll(compiler.isEmpty() ? List.of("cc") : compiler);
        command.addAll(List.of("-std=gnu11", "-O2", "-g", "-fPIC", "-shared", "-fvisibility=hidden", "-pthread"));
        command.addAll(words("IBEMU_CFLAGS"));
        SOURCES.stream().filter(name -> name.endsWith(".c")).forEach(command::add);
        command.addAll(List.of("-o", FILE, "-ldl"));
    }

    /** Puts it in a folder, and returns its path there. That has no space or colon, which {@code LD_PRELOAD} cannot bear. */
    public Path provide(Path folder, Consumer<String> say) {
        Path own = folder.resolve(FILE);
        Path cached = cacheFolder().resolve("libibemu-" + version() + ".so");
        try {
            if (!isOwn(cached, folder)) {
                say.accept("compiling the library that is preloaded, as happens once");
                Path compiled = compile(Files.createDirectory(folder.resolve("build")));
                if (!keep(compiled, cached)) {
                    return Files.move(compiled, own);
                }
            }
            return Files.createSymbolicLink(own, cached.toAbsolutePath());
        } catch (IOException e) {
            throw new InputException(
                    Origin.of(folder), "cannot write here (" + e.getMessage() + "); is the disk full?");
        }
    }

    private Path compile(Path folder) throws IOException {
        for (String name : SOURCES) {
            Files.write(folder.resolve(name), source(name));
        }
        Process compiler;
        try {
            compiler = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            throw new InputException(Origin.NONE, "there is no '" + command.get(0) + "'; " + NEEDS);
        }
        List<String> output = new String(compiler.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                .lines()
                .toList();
        if (compiler.onExit().join().exitValue() != 0) {
            String cause = output.stream()
                    .filter(line -> line.contains("error"))
                    .findFirst()
                    .orElse(String.join(" ", output));
            throw new InputException(Origin.NONE, "the library did not compile (" + cause.strip() + "); " + NEEDS);
        }
        return folder.resolve(FILE);
    }

    /** Returns false where there is no cache to write, as in many containers. No other run sees half a file. */
    private static boolean keep(Path compiled, Path cached) {
        try {
            Path draft = Files.createTempFile(
                    Files.createDirectories(Objects.requireNonNull(cached.getParent())), "draft", null);
            try {
                Files.write(draft, Files.readAllBytes(compiled));
                Files.move(draft, cached, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Another user's file is not run. */
    private static boolean isOwn(Path cached, Path own) throws IOException {
        return Files.isReadable(cached) && Files.getOwner(cached).equals(Files.getOwner(own));
    }

    private Path cacheFolder() {
        String chosen = environment.getOrDefault("XDG_CACHE_HOME", "");
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        return (chosen.startsWith("/") ? Path.of(chosen) : Path.of("/", home, ".cache")).resolve("ibemu");
    }

    /** A home may be shared by machines that differ, so the kind of processor and the kernel count too. */
    private String version() {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        all.writeBytes((command + System.getProperty("os.arch") + System.getProperty("os.version"))
                .getBytes(StandardCharsets.UTF_8));
        SOURCES.forEach(name -> all.writeBytes(source(name)));
        return UUID.nameUUIDFromBytes(all.toByteArray()).toString();
    }

    private List<String> words(String variable) {
        return Arrays.stream(environment.getOrDefault(variable, "").split("\\s+"))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private static byte[] source(String name) {
        try (InputStream in = Objects.requireNonNull(Preload.class.getResourceAsStream(RESOURCES + name))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
