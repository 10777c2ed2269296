package io.ibemu.harness;

import io.ibemu.core.kapi.module.Plugins;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A folder that lists plug-ins, and is on the thread's class path until it is closed. */
final class PluginFolder implements AutoCloseable {
    private final Path services;
    private final URLClassLoader loader;

    PluginFolder(Path folder) throws IOException {
        services = Files.createDirectories(folder.resolve(Plugins.SERVICES));
        loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, Thread.currentThread().getContextClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
    }

    void list(Class<?> kind, List<String> classNames) throws IOException {
        Files.write(services.resolve(kind.getName()), classNames);
    }

    @Override
    public void close() throws IOException {
        Thread.currentThread().setContextClassLoader(loader.getParent());
        loader.close();
    }
}
