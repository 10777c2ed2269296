package io.ibemu.harness.internal.studies.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.testing.Prerequisites;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A one-node cluster of the real Slurm on 127.0.0.1, with its own key, ports and files. */
final class LoopbackSlurm implements AutoCloseable {
    private final Path folder;
    private final Deque<Process> daemons = new ArrayDeque<>();

    LoopbackSlurm(Path folder) {
        this.folder = folder;
    }

    void start(int maxArraySize) throws IOException, InterruptedException {
        List.of("munged", "slurmctld", "slurmd", "sbatch").forEach(LoopbackSlurm::program);
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.createDirectories(folder.resolve("state"));
        Files.createDirectories(folder.resolve("spool"));
        Files.writeString(folder.resolve("slurm.conf"), configuration(maxArraySize));
        output("mungekey", "-c", "-k", folder + "/munge.key");
        daemon(
                "munged",
                "-F",
                "--key-file=" + folder + "/munge.key",
                "--socket=" + folder + "/munge.sock",
                "--pid-file=" + folder + "/munge.pid",
                "--seed-file=" + folder + "/munge.seed");
        await("munged", () -> Files.exists(folder.resolve("munge.sock")));
        daemon("slurmctld", "-D");
        daemon("slurmd", "-D", "-N", "localhost");
        await("an idle node", () -> output("sinfo", "-h", "-o", "%T").equals("idle"));
    }

    /** Points a process at this cluster, and at no other. */
    ProcessBuilder client(ProcessBuilder builder) {
        builder.environment().keySet().removeIf(name -> name.startsWith("SLURM_") || name.startsWith("SBATCH_"));
        builder.environment().put("SLURM_CONF", folder + "/slurm.conf");
        return builder;
    }

    String output(String... command) {
        try {
            Process process = builder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void await(String what, BooleanSupplier condition) throws InterruptedException {
        for (int tries = 0; !condition.getAsBoolean(); tries++) {
            assertThat(tries).as("tries while waiting for " + what).isLessThan(300);
            assertThat(daemons).as("the daemons, which log to " + folder).allMatch(Process::isAlive);
            Thread.sleep(200);
        }
    }

    @Override
    public void close() {
        for (Process daemon : daemons) {
            daemon.destroy();
            daemon.onExit().completeOnTimeout(daemon, 20, TimeUnit.SECONDS).join();
            daemon.destroyForcibly();
        }
    }

    private String configuration(int maxArraySize) throws IOException {
        try (ServerSocket controller = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocket node = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return """
                    ClusterName=ibemu
                    SlurmctldHost=localhost(127.0.0.1)
                    SlurmctldPort=%2$d
                    SlurmdPort=%3$d
                    SlurmUser=%4$s
                    SlurmdUser=%4$s
                    AuthInfo=socket=%1$s/munge.sock
                    StateSaveLocation=%1$s/state
                    SlurmdSpoolDir=%1$s/spool
                    SlurmctldPidFile=%1$s/ctld.pid
                    SlurmdPidFile=%1$s/d.pid
                    ProctrackType=proctrack/linuxproc
                    TaskPlugin=task/none
                    SelectType=select/cons_tres
                    SelectTypeParameters=CR_CPU
                    SlurmdParameters=config_overrides
                    SchedulerParameters=batch_sched_delay=0
                    CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
                    MaxArraySize=%5$d
                    NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
                    PartitionName=main Nodes=ALL Default=YES State=UP
                    """.formatted(
                            folder,
                            controller.getLocalPort(),
                            node.getLocalPort(),
                            System.getProperty("user.name"),
                            maxArraySize);
        }
    }

    private void daemon(String... command) throws IOException {
        daemons.push(builder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(command[0] + ".log").toFile())
                .start());
    }

    private ProcessBuilder builder(String... command) {
        ProcessBuilder builder = client(new ProcessBuilder(command));
        builder.command().set(0, program(command[0]));
        return builder;
    }

    /** Debian keeps the daemons where an ordinary user's search path does not look. */
    private static String program(String name) {
        Path system = Path.of("/usr/sbin", name);
        return (Files.isExecutable(system) ? system : Prerequisites.program(name)).toString();
    }
}
