package io.ibemu.harness.internal.studies;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.harness.Cli;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.format.ResultJson;
import io.ibemu.harness.internal.results.run.Batch;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.routing.Routes;
import io.ibemu.opensm.routing.RoutingEngine;
import io.ibemu.opensm.routing.RoutingJob;
import io.ibemu.opensm.routing.Unroutable;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs of one study share topologies and routes, and nothing shows it but the time. */
public class SharedFabricsTest {
    private static final String SCENARIO = """
            fabric.generate = "fat-tree:leaves=3,spines=2,hosts_per_leaf=3"
            opensm.routing_engine = "counted"
            hosts.device = "connectx-5"
            [[fabric.port]]
            name = "node0"
            [[workload]]
            name = "w"
            pattern = "all-to-all"
            size = "16KiB"
            """;
    private static final String FAULT = "[[fault]]\nswitch = 'spine0'\nat = '2us'\n";

    /** Plug-ins, and the first sweeps that they were asked to route. */
    private static final class Plugins extends URLClassLoader {
        final AtomicInteger routed = new AtomicInteger();

        Plugins(URL folder) {
            super(new URL[] {folder}, Thread.currentThread().getContextClassLoader());
        }
    }

    /** As minhop. In a study it also spoils the tables that it is given to keep. */
    public static class Counted implements RoutingEngine {
        @Override
        public String name() {
            return "counted";
        }

        @Override
        public Routes route(RoutingJob job) throws Unroutable {
            if (job.tablesToKeep().isEmpty()) {
                ((Plugins) Thread.currentThread().getContextClassLoader()).routed.incrementAndGet();
            }
            Routes routes = ServiceLoader.load(RoutingEngine.class).stream()
                    .map(ServiceLoader.Provider::get)
                    .filter(engine -> engine.name().equals("minhop"))
                    .findFirst()
                    .orElseThrow()
                    .route(job);
            if (job.options().inputs().memo().keepsAnything()) {
                job.tablesToKeep().forEach(table -> Arrays.fill(table, (byte) 1));
            }
            return routes;
        }
    }

    /** Its routes keep state: each path gets the next SL. */
    public static final class TakingTurns extends Counted {
        @Override
        public String name() {
            return "turns";
        }

        @Override
        public Routes route(RoutingJob job) throws Unroutable {
            Routes made = super.route(job);
            Routes routes = new Routes(job.graph()) {
                private int turn;

                @Override
                public int sl(int slid, int dlid, int wantedSl) {
                    return turn++ % 7;
                }
            };
            for (int sw = 0; sw < job.graph().size(); sw++) {
                System.arraycopy(made.table(sw), 0, routes.table(sw), 0, made.table(sw).length);
            }
            return routes;
        }
    }

    /** Reads a key that is no engine's business, and a file only if that key is set; notes both, and refuses. */
    public static final class Nosy extends Counted {
        @Override
        public String name() {
            return "nosy";
        }

        @Override
        public Routes route(RoutingJob job) throws Unroutable {
            Options options = job.options();
            if (options.flag("qos")) {
                TextFile file = TextFile.read(
                        options.inputs(), options.file("root_guid_file").orElseThrow(), TextFile.SMALL_LIMIT_BYTES);
                job.notes().add(options.origin("qos"), "found " + file.text());
                throw new Unroutable("it read " + file.name());
            }
            return super.route(job);
        }
    }

    @TempDir
    Path folder;

    private Plugins plugins;
    private Path scenario;

    @BeforeEach
    void plugIn() throws IOException {
        Files.write(
                Files.createDirectories(folder.resolve("META-INF/services")).resolve(RoutingEngine.class.getName()),
                Stream.of(Counted.class, TakingTurns.class, Nosy.class)
                        .map(Class::getName)
                        .toList());
        plugins = new Plugins(folder.toUri().toURL());
        Thread.currentThread().setContextClassLoader(plugins);
        scenario = Files.writeString(folder.resolve("s.toml"), SCENARIO);
    }

    @AfterEach
    void unplug() throws IOException {
        Thread.currentThread().setContextClassLoader(plugins.getParent());
        plugins.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | hosts.cores=2,4 workload.w.size=1KiB,2KiB                       | 1
            4 | hosts.cores=2,4 workload.w.size=1KiB,2KiB                       | 1
            4 | fabric.link_delay=10ns,1us fabric.port.node0.link_delay=1us,2us | 1
            4 | opensm.qos=TRUE,FALSE opensm.enable_quirks=TRUE,FALSE           | 1
            4 | opensm.routing_engine=counted,"counted,minhop"                  | 1
            4 | hosts.cores=2,4 opensm.port_shifting=TRUE,FALSE opensm.lmc=0,1  | 4
            4 | hosts.cores=2,4 fabric.mtu_cap=1024,2048                        | 2
            4 | hosts.cores=2,4 fabric.port.node0.link=1xEDR,4xFDR              | 2
            4 | hosts.cores=2,4 hosts.device=tavor,connectx-5 fabric.link=4xSDR | 2
            """)
    void aSweepRoutesEachFabricOnce(int jobs, String axes, int fabrics) throws IOException {
        assertSweep(jobs, axes, fabrics);
    }

    /** The plan knows the file by a relative name, and the runs by its absolute one. */
    @Test
    void aFileIsOneFabricUnderAnyName() throws IOException {
        Path file = Files.writeString(folder.resolve("topology.conf"), """
                SwitchName=s0 Nodes=node[0-1]
                SwitchName=s1 Nodes=node[2-3]
                SwitchName=top Switches=s[0-1]
                """);
        assertSweep(
                2,
                "hosts.cores=2,4 fabric.topology="
                        + Path.of("").toAbsolutePath().relativize(file),
                1);
    }

    @Test
    void aSweepAfterAFaultLeavesTheSharedTablesAlone() throws IOException {
        Files.writeString(scenario, SCENARIO + FAULT);
        assertSweep(1, "fabric.sweep_delay=10us,20us opensm.use_ucast_cache=TRUE,FALSE", 1);
    }

    @Test
    void routesThatKeepStateAreNotShared() throws IOException {
        // Two combinations are checked, and each is run twice.
        assertSweep(2, "opensm.routing_engine=turns hosts.cores=2,4", 6);
    }

    @Test
    void tuneRoutesItsFabricOnce() {
        Cli tune = Cli.run("tune", scenario, "--set=hosts.device=tavor", "--json", "--", "ib_write_bw -R -n 50");
        assertThat(tune.json().get("helps").getAsBoolean()).isTrue();
        assertThat(tune.json().getAsJsonArray("changes").toString()).contains("enable_quirks");
        assertThat(plugins.routed).hasValue(1);
    }

    @Test
    void aRunAmongOthersGivesAndReadsWhatItDoesAlone() throws IOException {
        Path first = Files.writeString(folder.resolve("first"), "0x1 1 5\n");
        Path second = Files.writeString(folder.resolve("second"), "0x2 1 5\n");
        List<List<String>> variants = List.of(
                List.of(),
                List.of("opensm.scatter_ports=3"),
                List.of("opensm.scatter_ports=4"),
                List.of("opensm.reassign_lids=TRUE", "opensm.lmc=2"),
                List.of("opensm.hop_weights_file=" + first),
                List.of("opensm.hop_weights_file=" + second),
                List.of("opensm.routing_engine=updn"),
                List.of("opensm.routing_engine=ftree", "opensm.root_guid_file=" + first),
                List.of("opensm.routing_engine=ftree"),
                List.of("opensm.routing_engine=dfsssp", "opensm.qos=TRUE"),
                List.of("opensm.routing_engine=nosy", "opensm.root_guid_file=" + first),
                List.of("opensm.routing_engine=nosy", "opensm.root_guid_file=" + first, "opensm.qos=TRUE"),
                List.of("opensm.routing_engine=nosy", "opensm.root_guid_file=" + first, "opensm.qos=true"),
                List.of("opensm.routing_engine=nosy", "opensm.root_guid_file=" + second, "opensm.qos=TRUE"),
                List.of("fabric.port.node0.mtu_cap=1024"),
                List.of("fabric.port.node0.mtu_cap=512"),
                List.of("fabric.link=4xHDR"),
                List.of("hosts.device=omni-path-100"),
                List.of("hosts.device=omni-path-100", "hosts.hfi1.max_mtu=2048"));
        List<String> alone = variants.stream()
                .map(variant -> outcome(Scenario.read(scenario), variant))
                .toList();
        assertThat(String.join("", alone)).contains("OpenSM drops this line", "fell back", "found 0x2");

        Scenario base = Scenario.read(scenario);
        Scenario shared = base.readingThrough(base.inputs().forkWithMemo());
        for (int round = 0; round < 2; round++) {
            plugins.routed.set(0);
            assertThat(Batch.map(variants, variant -> outcome(shared, variant), done -> {}))
                    .isEqualTo(alone);
        }
        assertThat(plugins.routed).hasValue(0);
    }

    private static String outcome(Scenario base, List<String> assignments) {
        Scenario own = base.readingThrough(base.inputs().fork());
        for (String assignment : assignments) {
            own = own.with(assignment);
        }
        return ResultJson.write(Simulation.run(own)) + own.inputs().used().keySet();
    }

    /** Counts a sweep's routings, and holds each saved result against that of its scenario run alone. */
    private void assertSweep(int jobs, String axes, int routings) throws IOException {
        Path out = folder.resolve("out");
        List<Object> arguments =
                new ArrayList<>(List.of("sweep", scenario, "--seeds=2", "--jobs=" + jobs, "--json", "--out", out));
        Stream.of(axes.split(" +")).forEach(axis -> arguments.add("--vary=" + axis));
        Cli sweep = Cli.run(arguments.toArray());
        assertThat(sweep.exitCode()).as(sweep.err()).isZero();
        assertThat(plugins.routed).hasValue(routings);
        for (JsonElement point : sweep.json().getAsJsonArray("points")) {
            for (JsonElement run : point.getAsJsonObject().getAsJsonArray("runs")) {
                Path stem = out.resolve("runs")
                        .resolve(run.getAsJsonObject().get("id").getAsString());
                Scenario saved = Scenario.parse(Files.readString(Path.of(stem + ".toml")), "");
                assertThat(Path.of(stem + ".json")).hasContent(ResultJson.write(Simulation.run(saved)));
            }
        }
    }
}
