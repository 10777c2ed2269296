package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.PluginException;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Topologies;
import io.ibemu.harness.internal.BrokenPolicy;
import io.ibemu.hfi1.EngineSelection;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.SubnetManager;
import io.ibemu.opensm.routing.Routes;
import io.ibemu.opensm.routing.RoutingEngine;
import io.ibemu.opensm.routing.RoutingJob;
import io.ibemu.opensm.routing.SwitchGraph;
import io.ibemu.opensm.routing.Unroutable;
import io.ibemu.verbs.kapi.provider.Adapter;
import io.ibemu.verbs.kapi.provider.AdapterDriver;
import io.ibemu.verbs.kapi.provider.Pcie;
import io.ibemu.verbs.kapi.provider.Provider;
import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.ModerationPolicy;
import io.ibemu.verbs.moderation.Moderator;
import io.ibemu.verbs.moderation.PollContext;
import java.io.IOException;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A user's plug-ins: their faults are named as theirs, and a routing engine has keys of its own. */
@SuppressWarnings("NullAway") // They return null on purpose.
public class PluginsTest {
    private static final String FIO = "fio --name=j --rw=read --number_ios=9";
    private static final String OWN = PluginsTest.class.getName() + "$";

    /** Its key {@code flaw} says how it goes wrong. */
    public static class Policy implements ModerationPolicy {
        @Override
        public String name() {
            return "mine";
        }

        @Override
        public Moderator newModerator(PollContext context, ModerationPolicy.Parameters parameters) {
            int flaw = parameters.integer("flaw", 0, 0, 9) + parameters.integer("Odd-Flaw", 0, 0, 9);
            return switch (flaw) {
                case 1 -> throw new IllegalStateException("mine");
                case 2 -> null;
                case 3 -> () -> null;
                case 4 -> () -> new Moderation(-1, 0);
                case 5 -> newModerator(context, parameters);
                default ->
                    new Moderator() {
                        @Override
                        public Moderation initial() {
                            return Moderation.NONE;
                        }

                        @Override
                        public boolean afterRun(long nowNs, int completions, long bytes, boolean unfinished) {
                            if (flaw == 6) {
                                throw new NoClassDefFoundError("their/Library");
                            }
                            return true;
                        }

                        @Override
                        public Moderation next() {
                            return flaw == 7 ? null : Moderation.NONE;
                        }
                    };
            };
        }
    }

    public static final class Impostor extends Policy {
        @Override
        public String name() {
            return "RDMA-dim";
        }
    }

    public static final class Nameless extends Policy {
        @Override
        public String name() {
            return null;
        }
    }

    public static final class Blank extends Policy {
        @Override
        public String name() {
            return " ";
        }
    }

    public static final class Unborn extends Policy {
        public Unborn() {
            throw new IllegalStateException("not today");
        }
    }

    public static final class Uninitialised extends Policy {
        static final int NUMBER = Integer.parseInt("one");
    }

    public static final class Demanding extends Policy {
        public Demanding(int unused) {}
    }

    public static final class Selection implements EngineSelection {
        @Override
        public String name() {
            return "mine";
        }

        @Override
        public Selector newSelector() {
            return (context, subcontext, dlid) -> dlid / subcontext;
        }
    }

    public static final class Driver implements AdapterDriver {
        @Override
        public String name() {
            return "mine";
        }

        @Override
        public Adapter probe(Adapter.Slot slot) {
            return new Adapter() {
                @Override
                public Provider open(EndPort end) {
                    return null;
                }

                @Override
                public Pcie pcie() {
                    return new Pcie(slot);
                }
            };
        }
    }

    /** As minhop, with the SL of its key {@code sl}, and the flaw of its key {@code flaw}. */
    public static class Engine implements RoutingEngine {
        @Override
        public String name() {
            return "mine";
        }

        @Override
        public RoutingEngine configured(RoutingEngine.Parameters parameters) {
            int sl = parameters.integer("sl", 0, 0, 99);
            String flaw = parameters.text("flaw", "none");
            boolean refuses = parameters.flag("refuses", false);
            return new Engine() {
                @Override
                public Routes route(RoutingJob job) throws Unroutable {
                    if (refuses) {
                        throw new Unroutable("it was told not to");
                    }
                    return switch (flaw) {
                        case "throws" -> throw new IllegalStateException("mine");
                        case "null" -> null;
                        case "graph" -> new Routes(SwitchGraph.of(job.graph().topology(), new int[0], 0));
                        default -> spoiled(job, super.route(job), flaw, sl);
                    };
                }
            };
        }

        @Override
        public Routes route(RoutingJob job) throws Unroutable {
            return ServiceLoader.load(RoutingEngine.class)
                    .findFirst()
                    .orElseThrow()
                    .route(job);
        }

        private static Routes spoiled(RoutingJob job, Routes sound, String flaw, int sl) {
            Routes routes = new Routes(job.graph()) {
                @Override
                public int sl(int slid, int dlid, int wantedSl) {
                    return flaw.equals("sl") ? sl / wantedSl : sl;
                }

                @Override
                public boolean isShareable() {
                    return true;
                }
            };
            for (int sw = 0; sw < job.graph().size(); sw++) {
                System.arraycopy(sound.table(sw), 0, routes.table(sw), 0, sound.table(sw).length);
            }
            if (flaw.equals("port")) {
                routes.table(0)[1] = (byte) 200;
            }
            return routes;
        }
    }

    /** Routes nothing. */
    public static final class Idle implements RoutingEngine {
        @Override
        public String name() {
            return "idle";
        }

        @Override
        public Routes route(RoutingJob job) {
            return new Routes(job.graph());
        }
    }

    @TempDir
    Path folder;

    private PluginFolder plugins;

    @BeforeEach
    void plugIn() throws IOException {
        plugins = new PluginFolder(folder);
        list(ModerationPolicy.class, "Policy");
        list(EngineSelection.class, "Selection");
        list(RoutingEngine.class, "Engine", "Idle");
    }

    @AfterEach
    void unplug() throws IOException {
        plugins.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | failed in newModerator() with java.lang.IllegalStateException: mine
            2 | returned null from newModerator()
            3 | returned null from initial()
            4 | failed in initial() with java.lang.IllegalArgumentException: the count runs to
            5 | failed in newModerator() with java.lang.StackOverflowError
            6 | failed in afterRun() with java.lang.NoClassDefFoundError: their/Library
            7 | returned null from next()
            """)
    void aPolicyThatFailsIsNamed(int flaw, String deed) {
        assertRefused(
                cli("run --set hosts.cq.moderation=mine --set hosts.cq.flaw=" + flaw + " -- " + FIO),
                "the ModerationPolicy plug-in " + OWN + "Policy",
                deed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Odd-Flaw", "odd_flaw"})
    void aPolicyGetsAKeyHoweverItSpellsIt(String key) {
        assertRefused(
                cli("run --set hosts.cq.moderation=mine --set hosts.cq." + key + "=2 -- " + FIO), "returned null");
        assertThat(cli("run --set hosts.cq." + key + "=2 -- " + FIO).exitCode()).isZero();
    }

    @Test
    void aSoundPolicyRunsAndItsBadValueIsTheUsersFault() {
        assertThat(cli("run --set hosts.cq.moderation=mine -- " + FIO).exitCode())
                .isZero();
        Cli outOfRange = cli("run --set hosts.cq.moderation=mine --set hosts.cq.flaw=10 -- " + FIO);
        assertRefused(outOfRange, "is outside 0 to 9");
        assertThat(outOfRange.err()).doesNotContain("plug-in");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Impostor      | two owners, the built-in io.ibemu.verbs.internal.policy.RdmaDimPolicy and
            Nameless      | returned null from name()
            Blank         | has a name that is null or blank
            Unborn        | cannot be made: java.lang.IllegalStateException: not today
            Uninitialised | java.lang.NumberFormatException
            Demanding     | public constructor that takes no arguments
            Absent        | is not on the class path
            Engine        | does not implement io.ibemu.verbs.moderation.ModerationPolicy
            """)
    void aPolicyThatCannotBeLoadedIsNamed(String listed, String cause) throws IOException {
        list(ModerationPolicy.class, listed);
        assertRefused(cli("run -- " + FIO), OWN + listed, cause);
    }

    @Test
    void aBuiltInsFaultIsAnInternalError() throws IOException {
        Files.writeString(
                folder.resolve("META-INF/services/" + ModerationPolicy.class.getName()), BrokenPolicy.class.getName());
        Cli run = cli("run --set hosts.cq.moderation=broken -- " + FIO);
        assertThat(run.exitCode()).isEqualTo(70);
        assertThat(run.err()).contains("internal error", "LinkageError: ours");
    }

    @Test
    void thePartsThatADriverReturnsAreGuardedToo() throws IOException {
        list(AdapterDriver.class, "Driver");
        assertRefused(
                cli("run --set hosts.device=connectx-5 --set hosts.profile.adapter.driver=mine -- ib_write_lat -n 5"),
                "the AdapterDriver plug-in " + OWN + "Driver",
                "returned null from open()");
    }

    @Test
    void aSelectionThatFailsOnItsHotPathIsNamed() {
        assertRefused(
                cli("run --set hosts.device=omni-path-100 --set hosts.sdma.selection=mine -- osu_bw -m 1M:1M -i 1"),
                "the EngineSelection plug-in " + OWN + "Selection",
                "failed in select() with java.lang.ArithmeticException");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            flaw=throws | failed in route() with java.lang.IllegalStateException: mine
            flaw=null   | returned null from route()
            flaw=graph  | made for another graph
            flaw=port   | routed LID 1 to port 200
            flaw=sl     | failed in sl() with java.lang.ArithmeticException
            sl=16       | the SL 16, which is outside 0 to 15
            """)
    void anEngineThatFailsIsNamedByEveryCommand(String key, String deed) {
        String settings = " --set opensm.routing_engine=mine --set opensm.mine." + key;
        List<String> commands = new ArrayList<>(List.of(
                "check fat-tree:k=4" + settings,
                "run" + settings + " -- ib_write_bw -R -n 5",
                "tune" + settings + " -- ib_write_bw -R -n 5",
                "sweep --vary hosts.cores=2,4" + settings + " -- ib_write_bw -R -n 5"));
        commands.add((key.contains("sl") ? "path --slid 1 --dlid 9" : "route") + " fat-tree:k=4" + settings);
        for (String command : commands) {
            assertRefused(cli(command), "the RoutingEngine plug-in " + OWN + "Engine", deed);
        }
    }

    /** These take bad input for the verdict on one run, and go on. */
    @ParameterizedTest
    @ValueSource(strings = {"sweep --vary hosts.cq.flaw=0,6", "tune --set hosts.cq.flaw=6"})
    void aFaultInTheMiddleOfOneRunEndsAStudy(String study) {
        assertRefused(cli(study + " --set hosts.cq.moderation=mine -- " + FIO), OWN + "Policy", "afterRun()");
    }

    @Test
    void anEngineGetsItsKeysFromEverySource() throws IOException {
        Path config = Files.writeString(folder.resolve("opensm.conf"), "routing_engine mine\nmine.sl 3\n");
        String path = "path fat-tree:k=4 --slid 1 --dlid 9 --json --config " + config;
        assertThat(cli(path).out()).contains("\"sl\": 3,");
        assertThat(cli(path + " --set Mine.SL=5").out()).contains("\"sl\": 5,");
        assertThat(cli("route fat-tree:k=4 --print-config --config " + config).out())
                .contains("mine.sl 3\n");

        Path scenario = Files.writeString(folder.resolve("s.toml"), """
                [opensm]
                routing_engine = "mine"
                mine.refuses = true
                """);
        assertThat(cli("run " + scenario + " -- ib_write_lat -n 5").err()).contains("it was told not to");

        Options options = Options.defaults().with("routing_engine", "mine");
        assertThat(start(options.with("mine.sl", "6")).sl(1, 2, 0)).isEqualTo(6);
        assertThatThrownBy(() -> start(options.with("mine.s1", "6"))).isInstanceOf(InputException.class);
        assertThatThrownBy(() -> start(options.with("mine.flaw", "throws")))
                .isInstanceOf(PluginException.class)
                .hasCauseInstanceOf(IllegalStateException.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            mine.s1=3        | has no key 'mine.s1'; did you mean 'mine.sl'?
            mien.sl=3        | no routing engine is named 'mien'; did you mean 'mine'?
            minhop.sl=3      | it has none of its own
            mine.sl=100      | mine.sl cannot be '100'; write a number from 0 to 99
            mine.refuses=yes | write TRUE or FALSE
            """)
    void aSlipInAnEnginesKeyIsRefused(String setting, String message) {
        assertRefused(cli("route fat-tree:k=4 --set " + setting), message);
        assertRefused(cli("route fat-tree:k=4 --print-config --set " + setting), message);
    }

    @Test
    void keysThatHaveNoEffectGetANote() throws IOException {
        Path config = Files.writeString(folder.resolve("opensm.conf"), "mine.sl 3\nother.sl 3\n");
        Cli route = cli("route fat-tree:k=4 --config " + config);
        assertThat(route.exitCode()).isZero();
        assertThat(route.err()).contains("opensm.conf:1: mine.sl is ignored", "opensm.conf:2: OpenSM drops this line");
    }

    @Test
    void theRunsOfASweepShareNoRoutesAcrossEnginesOrTheirKeys() {
        String sweep = "sweep --seeds 1 --json --set opensm.routing_engine=mine --vary opensm.";
        String command = " -- ib_write_lat -R -n 5";
        assertRefused(cli(sweep + "mine.sl=1,16" + command), "the SL 16");
        assertThat(cli(sweep + "routing_engine=mine,minhop" + command).exitCode())
                .isZero();
        assertThat(cli(sweep + "routing_engine=mine,idle" + command).exitCode()).isNotZero();
    }

    private static SubnetManager start(Options options) {
        return SubnetManager.start(
                Topologies.generate("star:hosts=2", new LinkRate(4, LinkSpeed.EDR)),
                options,
                Revision.CURRENT,
                new Notes());
    }

    private void list(Class<?> kind, String... classes) throws IOException {
        plugins.list(kind, List.of(classes).stream().map(name -> OWN + name).toList());
    }

    private static Cli cli(String line) {
        return Cli.run((Object[]) line.split(" "));
    }

    private static void assertRefused(Cli cli, String... words) {
        assertThat(cli.err()).contains(words).doesNotContain("\tat ");
        assertThat(cli.exitCode()).isEqualTo(2);
    }
}
