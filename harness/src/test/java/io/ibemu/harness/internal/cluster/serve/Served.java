package io.ibemu.harness.internal.cluster.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.SubnetManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** A server on a free pair of ports, and the real tools pointed at it. */
final class Served implements AutoCloseable {
    final List<String> log = new CopyOnWriteArrayList<>();
    final DiagnosticsServer server;
    private final FutureTask<Void> serving;

    Served(Topology topology, Options options) throws IOException {
        this(topology, options, idle -> new PortCounters());
    }

    Served(Topology topology, Options options, Function<Port, PortCounters> counters) throws IOException {
        SubnetManager sm = SubnetManager.start(topology, options, Revision.CURRENT, new Notes());
        server = DiagnosticsServer.open(sm, CoreModule.managementAgents(sm, counters), 0, log::add);
        serving = new FutureTask<>(() -> {
            server.serve();
            return null;
        });
        new Thread(serving, "served").start();
    }

    /** What a tool prints, on both streams, when it runs in a folder as if on a host. */
    String run(Path folder, String host, String commandLine) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(List.of(commandLine.split(" ", -1)));
        words.set(0, Prerequisites.program(words.get(0)).toString());
        words.add(0, Prerequisites.program("ibsim-run").toString());
        Path output = folder.resolve("output");
        ProcessBuilder builder = new ProcessBuilder(words)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().put("IBSIM_SERVER_NAME", DiagnosticsServer.ADDRESS);
        builder.environment().put("IBSIM_SERVER_PORT", Integer.toString(server.port()));
        builder.environment().put("SIM_HOST", host);
        Process tool = builder.start();
        try {
            assertThat(tool.waitFor(2, TimeUnit.MINUTES)).as(commandLine).isTrue();
        } finally {
            tool.destroyForcibly();
        }
        return Files.readString(output).replaceAll("(?m)^.*sim_connect: attached.*\n", "");
    }

    /** Fails if the server has crashed. */
    @Override
    public void close() throws IOException {
        server.close();
        try {
            serving.get();
        } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
        }
    }
}
