package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Topologies;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.opensm.Bound;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.PathFilter;
import io.ibemu.opensm.SubnetManager;
import io.ibemu.opensm.paths.PathQuery;
import io.ibemu.opensm.paths.PathRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A user's path rules, from the command line, in runs and in the library. */
public class PathRulesTest {
    /** Paths to the hosts whose names start alike get a rate and an SL of their own. */
    public static final class Throttle implements PathRule {
        private final String host;
        private final int gbps;
        private final int sl;

        public Throttle() {
            this("", 0, 0);
        }

        private Throttle(String host, int gbps, int sl) {
            this.host = host;
            this.gbps = gbps;
            this.sl = sl;
        }

        @Override
        public String name() {
            return "throttle";
        }

        @Override
        public PathRule configured(Parameters keys) {
            return new Throttle(
                    keys.text("host", "node"), keys.integer("gbps", 10, 1, 400), keys.integer("sl", 1, 0, 99));
        }

        @Override
        public PathRecord adjust(PathQuery query, PathRecord record) {
            return query.destination().node().description().startsWith(host)
                    ? record.withRateGbps(gbps).withSl(sl)
                    : record;
        }
    }

    /** Halves the MTU so far, or goes wrong as its key {@code flaw} says. */
    public static class Halve implements PathRule {
        String flaw = "";

        @Override
        public String name() {
            return "halve";
        }

        @Override
        public PathRule configured(Parameters keys) {
            Halve rule = new Halve();
            rule.flaw = keys.text("flaw", "");
            return rule;
        }

        @Override
        public PathRecord adjust(PathQuery query, PathRecord record) {
            return switch (flaw) {
                case "large" -> record.withMtuBytes(2 * record.mtuBytes());
                case "odd" -> record.withMtuBytes(1500);
                case "life" -> record.withPacketLife(32);
                case "ends" -> new PathRecord(record.dlid(), record.slid(), 256, 10, 0, record.pkey(), 0);
                case "throws" -> throw new IllegalStateException("mine");
                default -> record.withMtuBytes(record.mtuBytes() / 2).withPacketLife(12);
            };
        }
    }

    @TempDir
    Path folder;

    private PluginFolder plugins;

    @BeforeEach
    void plugIn() throws IOException {
        plugins = new PluginFolder(folder);
        plugins.list(PathRule.class, List.of(Throttle.class.getName(), Halve.class.getName()));
    }

    @AfterEach
    void unplug() throws IOException {
        plugins.close();
    }

    @Test
    void aFindingNamesTheRateOnlyOfThoseWhomItHoldsBack() {
        Scenario scenario = Runs.ideal("star:hosts=2", "ib_write_bw -R -n 50", "node0", "node1")
                .with("opensm.path_rules=throttle")
                .with("opensm.throttle.host=node1");

        assertThat(Runs.finished(scenario).findings().get(0).message()).contains("opensm.path_rules", "10 Gb/s");
        assertThat(Runs.finished(scenario, "workload.w.command=ib_write_bw -R -n 50 -s 8 -t 1")
                        .findings())
                .noneMatch(finding -> finding.message().contains("path_rules"));
    }

    @Test
    void datagramsKeepTheMtuOfTheirPorts() {
        Scenario scenario = Runs.ideal("star:hosts=2", "ib_send_bw -R -c UD -n 50", "node0", "node1");
        Row row = Runs.row(Runs.finished(scenario, "opensm.path_rules=halve"), 0);
        assertThat(row.extras()).containsEntry("mtu_bytes", (double) row.sizeBytes());
    }

    @Test
    void aRuleChangesTheTrafficOfThoseWhoAskForItsPaths() {
        Scenario scenario = Runs.ideal("star:hosts=3", "ib_write_bw -R -n 50", "node0", "node1")
                .with("opensm.path_rules=throttle,halve")
                .with("opensm.throttle.host=node1");

        Row throttled = Runs.row(Runs.finished(scenario), 0);
        Row elsewhere = Runs.row(Runs.finished(scenario, "workload.w.to=node2"), 0);
        Row unasked = Runs.row(Runs.finished(scenario, "workload.w.option.R=false"), 0);

        assertThat(throttled.gbps()).isBetween(9.5, 10.0);
        assertThat(throttled.extras()).containsEntry("mtu_bytes", 2048.0);
        assertThat(elsewhere.gbps()).isGreaterThan(90);
        assertThat(unasked.extras()).containsEntry("mtu_bytes", 4096.0);
    }

    @ParameterizedTest
    @CsvSource({"halve, 512", "'halve,tavor', 1024", "'HALVE halve', 256", "none, 1024"})
    void rulesTakeTurnsAfterTheQuirkUnlessTheyGiveItAPlace(String rules, double mtuBytes) {
        RunResult result = Runs.finished(
                Examples.scenario("tavor-mtu").without("workload.others"),
                "revisions.tavor-mtu=current",
                "workload.to-tavor.option.n=5",
                "opensm.path_rules=" + rules);

        assertThat(Runs.row(result, 0).extras()).containsEntry("mtu_bytes", mtuBytes);
    }

    @Test
    void theQuerysSelectorsApplyToWhatTheRulesGave() {
        SubnetManager sm = SubnetManager.start(
                Topologies.generate("star:hosts=2", new LinkRate(4, LinkSpeed.EDR)),
                Options.defaults().with("path_rules", "throttle,halve").with("throttle.sl", "3"),
                Revision.CURRENT,
                new Notes());
        List<Integer> lids = sm.topology().ports().stream()
                .filter(port -> port.isCabled() && !port.node().isSwitch())
                .map(sm::lid)
                .toList();
        int from = lids.get(0);
        int to = lids.get(1);

        assertThat(sm.path(from, to, PathFilter.ANY)).contains(new PathRecord(from, to, 2048, 10, 3, 0xffff, 12));
        assertThat(sm.path(from, to, PathFilter.ANY.withMtu(new Bound(Bound.Selector.LESS_THAN, 2048))))
                .map(PathRecord::mtuBytes)
                .contains(1024);
        assertThat(sm.path(from, to, PathFilter.ANY.withMtu(new Bound(Bound.Selector.EXACTLY, 4096))))
                .isEmpty();
        assertThat(sm.path(from, to, PathFilter.ANY.withSl(0))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            halve    | halve.flaw=large   | $Halve    | the MTU 8192, where it carries
            halve    | halve.flaw=odd     | $Halve    | the MTU 1500
            halve    | halve.flaw=life    | $Halve    | the packet life 32
            halve    | halve.flaw=ends    | $Halve    | other LIDs
            halve    | halve.flaw=throws  | $Halve    | failed in adjust()
            throttle | throttle.gbps=200  | $Throttle | the rate 200
            throttle | throttle.gbps=7    | $Throttle | the rate 7
            throttle | throttle.sl=16     | $Throttle | the SL 16
            throttle | qos_sl2vl=0,15     | $Throttle | mapping it to VL 15
            throttle | throttle.gbs=1     | path rule throttle has no key | did you mean 'throttle.gbps'?
            throttle | throttle.gbps=0    | throttle.gbps | from 1 to 400
            throtle  | lmc=0              | not a path rule | did you mean 'throttle'?
            """)
    void anImpossibleAnswerOrASlipIsRefusedByName(String rule, String setting, String who, String what) {
        Cli cli = cli("run --topology star:hosts=2 --set opensm.qos=TRUE --set opensm.path_rules=" + rule
                + " --set opensm." + setting);

        assertThat(cli.err()).contains(who, what).doesNotContain("\tat ");
        assertThat(cli.exitCode()).isEqualTo(2);
    }

    @Test
    void anOpenSmConfMayNameRulesAndTheKeysOfOneThatIsOffGetANote() throws IOException {
        Path config = Files.writeString(folder.resolve("opensm.conf"), "path_rules halve\nthrottle.sl 2\n");

        JsonObject answer = cli("path star:hosts=2 --json --slid 1 --dlid 1 --config " + config)
                .json();

        assertThat(answer.getAsJsonArray("records")
                        .get(0)
                        .getAsJsonObject()
                        .get("pkt_life")
                        .getAsInt())
                .isEqualTo(12);
        assertThat(answer.get("notes").toString()).contains("path_rules does not name throttle");
    }

    @Test
    void checkSeesTheCreditLoopThatARulesSlCloses() {
        String check = "check ring:switches=6 --set routing_engine=dfsssp --json";

        assertThat(cli(check).out()).contains("dfsssp").doesNotContain("credit-loop");
        assertThat(cli(check + " --set path_rules=throttle").out()).contains("credit-loop");
    }

    private static Cli cli(String line) {
        return Cli.run((Object[]) line.split(" "));
    }
}
