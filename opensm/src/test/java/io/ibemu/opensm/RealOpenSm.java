package io.ibemu.opensm;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Topology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the installed OpenSM on ibsim, in a network namespace of its own. */
final class RealOpenSm {
    /** An OpenSM that is told to stop after ibsim has gone would wait for it, so it is killed a second later. */
    private static final String SCRIPT = """
            ibsim -s -n -N 8000 -S 2000 -P 80000 fabric.topo >ibsim.log 2>&1 & sim=$!
            trap 'kill $sm $sim; wait' EXIT
            for try in $(seq 1000); do grep -q 'sim:ctl' /proc/net/unix && break; sleep 0.02; done
            opensm="timeout -k 1 200 ibsim-run opensm -F opensm.conf -f $PWD/opensm.log --dump_files_dir $PWD -D 0x43 -d 2"
            """;

    private final Path folder;
    private final Topology topology;

    RealOpenSm(Path folder, Topology topology, Options options) {
        List.of("unshare", "ibsim", "ibsim-run", "opensm").forEach(Prerequisites::program);
        this.folder = folder;
        this.topology = topology;
        Prerequisites.require(run("true") == 0, "this user may not make a network namespace");
        Fabrics.write(folder.resolve("fabric.topo"), CoreModule.ibnetdiscoverText(topology));
        // Files that OpenSM would otherwise take from /etc.
        Options alone = options.with(
                        "qos_policy_file", options.text("qos_policy_file").orElse(folder + "/none"))
                .with("prefix_routes_file", folder + "/none")
                .with(
                        "partition_config_file",
                        options.text("partition_config_file").orElse(folder + "/none"));
        Fabrics.write(folder.resolve("opensm.conf"), alone.toConfigFile());
    }

    /** Sweeps once, and returns the dump of the tables. */
    String sweep() {
        assertThat(run(SCRIPT + "$opensm -o")).as("%s", read("output")).isZero();
        return read("opensm-lfts.dump");
    }

    /** The engine that routed in that sweep. */
    String engine() {
        return logged("(\\S+) tables configured on all switches");
    }

    /** The lanes that dfsssp needed in that sweep. */
    int lanesNeeded() {
        return Integer.parseInt(logged("Virtual Lanes needed: (\\d+)"));
    }

    private String logged(String pattern) {
        Matcher line = Pattern.compile(pattern).matcher(read("opensm.log"));
        assertThat(line.find()).as("%s", read("opensm.log")).isTrue();
        return line.group(1);
    }

    /** Runs shell commands beside a running OpenSM, and returns what they print. */
    String ask(String commands) {
        Prerequisites.program("saquery");
        run(SCRIPT + """
                $opensm >/dev/null & sm=$!
                for try in $(seq 1000); do grep -qs 'SUBNET UP' opensm.log && break; sleep 0.02; done
                """ + commands);
        return read("output");
    }

    /** What OpenSM prints when it reads the options, and the file that it then writes. */
    String rewrite() {
        assertThat(run("opensm -F opensm.conf -c rewritten.conf")).isZero();
        return read("output") + read("rewritten.conf");
    }

    private String read(String name) {
        return Fabrics.read(folder.resolve(name));
    }

    private int run(String script) {
        ProcessBuilder command = new ProcessBuilder("unshare", "-n", "bash", "-c", script)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        Node sm = topology.smPort().node();
        command.environment().keySet().removeIf(name -> name.startsWith("IBSIM_"));
        command.environment()
                .putAll(Map.of(
                        "SIM_HOST",
                        (sm.isSwitch() ? "S-%016x" : "H-%016x").formatted(sm.guid()),
                        "OSM_CACHE_DIR",
                        folder.toString(),
                        "OSM_TMP_DIR",
                        folder.toString()));
        try {
            return command.start().waitFor();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
