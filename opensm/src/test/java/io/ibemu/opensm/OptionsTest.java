package io.ibemu.opensm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.subnet.Join;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.PortQos.Turn;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.internal.options.Key;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    private final Topology ring = Fabrics.generated("ring:switches=3");
    private final Port host = Fabrics.adapterPorts(ring).get(0);
    private final Notes notes = new Notes();

    @TempDir
    Path folder;

    private Options read(String text) {
        return Options.read(Fabrics.write(folder.resolve("opensm.conf"), text), notes);
    }

    private SubnetManager start(Options options) {
        return SubnetManager.start(ring, options, Revision.CURRENT, notes);
    }

    private Options published(String name) {
        return Options.read(Prerequisites.shared("public/opensm-conf/" + name), notes);
    }

    @Test
    void defaultsAreOpenSms() {
        Options stock = Options.read(Prerequisites.reference("opensm/opensm.conf"), notes)
                .with("partition_config_file", "")
                .with("qos_policy_file", "");
        for (Key key : Key.values()) {
            assertThat(Options.defaults().text(key.toString())).as("%s", key).isEqualTo(stock.text(key.toString()));
        }
        start(stock);
        assertThat(notes.list()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "scinet-2010.conf, true",
        "el-package-old.conf, false",
        "congestion-keys.conf, false",
        "qos-fragment.conf, true"
    })
    void publishedFilesLoadAndSurviveWriting(String name, boolean hasIdleQosTables) {
        Options options = published(name).with("partition_config_file", "");
        assertThat(start(options).qos(host)).isEqualTo(PortQos.PLAIN);
        assertThat(notes.list()).hasSize(hasIdleQosTables ? 1 : 0).allMatch(note -> note.contains("qos is FALSE"));
        assertThat(read(options.toConfigFile()).toConfigFile()).isEqualTo(options.toConfigFile());
    }

    @Test
    void aPartitionFileGivenAsOptionsIsUsed() {
        SubnetManager sm = start(published("partitions.conf"));
        assertThat(sm.broadcastGroups())
                .extracting(BroadcastGroup::pkey)
                .containsExactly(0xFFFF, 0x8001, 0x8002, 0x8003, 0x9000);
        assertThat(sm.pkeys(host)).hasSize(5).startsWith(0xFFFF);
        assertThat(sm.joinBroadcast(host, 0x0002)).isEqualTo(new Join.Member(0xC002, 0x0B1B, 0x8002, 0, 2048, 10));
    }

    @Test
    void eachKindOfPortGetsItsQos() {
        SubnetManager sm = start(published("scinet-2010.conf")
                .with("qos", "TRUE")
                .with("partition_config_file", "")
                .with("qos_policy_file", ""));
        assertThat(sm.qos(host).low()).containsExactly(new Turn(1, 1));
        assertThat(sm.qos(host).highLimit()).isEqualTo(254);
        assertThat(sm.qos(host.peer()).high()).containsExactly(new Turn(0, 225), new Turn(1, 25));
        assertThat(sm.qos(host).headOfQueueLifePs()).isZero();
        assertThat(sm.qos(host.peer()).headOfQueueLifePs()).isEqualTo(4_096_000L << 16);
        assertThat(sm.qos(host.peer().node().port(sm.graph().linkPorts(0)[0])).headOfQueueLifePs())
                .isEqualTo(4_096_000L << 18);
        int far = sm.lid(Fabrics.adapterPorts(ring).get(2));
        assertThat(sm.path(sm.lid(host), far, PathFilter.ANY.withSl(1)))
                .map(PathRecord::sl)
                .contains(1);
        assertThat(sm.path(sm.lid(host), far, PathFilter.ANY.withSl(2)))
                .as("an SL on VL 15")
                .isEmpty();
    }

    @Test
    void vlsOutOfOperationFoldOntoTheOthers() {
        PortQos qos = start(Fabrics.options(
                        "qos=TRUE", "max_op_vls=2", "qos_sl2vl=3,2,15", "leaf_head_of_queue_lifetime=20"))
                .qos(host.peer());
        assertThat(qos.vlBySl()).startsWith(1, 0, 15, 0);
        assertThat(qos.headOfQueueLifePs()).isZero();
    }

    @Test
    void readsTheOptionsOf2006() {
        Path file = Fabrics.write(
                folder.resolve("opensm.opts"),
                "# cached\r\nenable_quirks TRUE # why\r\n\r\n\tno_qos FALSE\r\nupdn_guid_file \"my roots\"\r\nlmc\t0x2\r\n");
        Options options = Options.read(file, notes);
        assertThat(options.toConfigFile().lines())
                .contains("enable_quirks TRUE", "qos TRUE", "root_guid_file " + folder.resolve("my roots"));
        assertThat(options.number("lmc")).isEqualTo(2);
        assertThat(notes.list()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            LMC 2                        | lmc            | 0      | :1: | write 'lmc 2'
            routing_engine=ftree         | routing_engine | (null) | :1: | write 'routing_engine ftree'
            lmc 1\\nlmc = 2               | lmc            | 1      | :2: | write 'lmc 2'
            lmc 1\\nlmc 08                | lmc            | 1      | :2: | a number from 0 to 7
            lmc 1\\nlmc 8                 | lmc            | 0      | :2: | takes lmc 8 for 0
            qos TRUE\\nqos true           | qos            | FALSE  | :2: | write 'qos TRUE'
            qos = TRUE                   | qos            | FALSE  | :1: | write 'qos TRUE'
            Qos=true                     | qos            | FALSE  | :1: | write 'qos TRUE'
            no_qos FALSE                 | qos            | FALSE  | :1: | write 'qos TRUE'
            sweep_on_trap yes            | sweep_on_trap  | FALSE  | :1: | write 'sweep_on_trap TRUE'
            lmc 1\\nrouting_engin updn    | routing_engine | (null) | :2: | did you mean 'routing_engine'?
            qos_high_limit 256           | qos_high_limit | -1     | :1: | for unset
            qos_sl2vl 0,17 ,2            | qos_sl2vl      | 0,1,0,2 | :1: | only commas
            qos_vlarb_low 15:300,1       | qos_vlarb_low  | 0:44,1:0 | :1: | pairs of a VL
            head_of_queue_lifetime 0x21  | head_of_queue_lifetime | 1 | :1: | for 1
            """)
    void aLineMeansWhatItMeansToOpenSm(String text, String key, String value, String line, String advice) {
        assertThat(read(text.replace("\\n", "\n")).text(key).orElse("(null)")).isEqualTo(value);
        assertThat(notes.list()).singleElement().asString().contains("opensm.conf" + line, advice);
    }

    @Test
    void settingsGivenToIbemuAreReadKindlyAndCheckedStrictly() {
        assertThat(Options.defaults().with("QOS", "true").flag("qos")).isTrue();
        assertThat(Fabrics.start(ring, "routing_engine=DFSSSP").engine()).isEqualTo("dfsssp");
        for (String bad :
                List.of("lmc=8", "enable_quirks=yes", "qos_sl2vl=0,16", "qos_vlarb_low=1", "routing_engine=updown")) {
            assertThatThrownBy(() -> Fabrics.start(ring, bad), bad).isInstanceOf(InputException.class);
        }
    }

    @Test
    void anEngineThatOpenSmDoesNotKnowIsSkipped() {
        assertThat(start(read("routing_engine DFSSSP updown sssp")).engine()).isEqualTo("sssp");
        assertThat(String.join("\n", notes.list())).contains("did you mean 'dfsssp'?", "did you mean 'updn'?");
    }

    @Test
    void anEngineThatIsNeverReachedNeedNotBeModelled() {
        assertThat(start(read("routing_engine sssp,dor")).engine()).isEqualTo("sssp");
        assertThat(notes.list()).isEmpty();
    }

    @Test
    void aPortHoldsEightTurns() {
        String table = IntStream.range(0, 15).mapToObj(vl -> vl + ":64").collect(Collectors.joining(","));
        assertThat(start(read("qos TRUE\nqos_vlarb_low " + table)).qos(host).low())
                .extracting(Turn::vl)
                .containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
        assertThat(notes.list()).singleElement().asString().contains(":2: a port holds only the first 8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            qos TRUE\\nqos_policy_file gone        | true  | which is not there
            force_link_speed_ext 1                | true  | rules out the 4xEDR
            force_link_speed_ext 30               | true  | rules out the 4xEDR
            force_link_width 1                    | true  | rules out the 4xEDR
            max_neighbor_mtu 4                    | true  | is not modelled
            mlnx_congestion_control 0x2           | false | is not modelled
            packet_life_time 4                    | false | drops packets
            """)
    void whatIsNotModelledIsRefusedOnlyWhereItCounts(String text, boolean changesPaths, String message) {
        SubnetManager sm = start(read(text.replace("\\n", "\n")));
        assertThat(Fabrics.dump(sm)).isEqualTo(Fabrics.dump(Fabrics.start(ring)));
        assertThat(catchThrowable(() -> sm.path(1, 2, PathFilter.ANY)) != null).isEqualTo(changesPaths);
        assertThatThrownBy(sm::requireModelledTraffic)
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("opensm.conf:", message);
    }

    @Test
    void valuesThatChangeNothingPass() {
        Fabrics.write(folder.resolve("rules"), "# none yet\n");
        start(read("""
                        force_link_speed 4
                        force_link_speed_ext 3
                        force_link_width 2
                        fdr10 2
                        lmc_esp0 TRUE
                        avoid_throttled_links TRUE
                        routing_engine dfsssp
                        packet_life_time 0x14
                        part_enforce off
                        mlnx_congestion_control 0
                        qos TRUE
                        qos_policy_file rules
                        """)).requireModelledTraffic();
        assertThat(notes.list()).isEmpty();
    }

    @Test
    void theFilesThatEveryStockConfigurationNamesMayBeMissing() {
        SubnetManager sm =
                start(read("qos TRUE\nqos_policy_file etc/qos-policy.conf\npartition_config_file etc/partitions.conf"));
        sm.requireModelledTraffic();
        assertThat(sm.pkeys(host)).containsExactly(0xFFFF);
        assertThat(notes.list()).hasSize(2).allMatch(note -> note.contains("is not there"));
    }

    @Test
    void theManagerRunsAtThePortOfItsGuid() {
        Port last = Fabrics.adapterPorts(ring).get(2);
        assertThat(start(read("guid 0x%x".formatted(last.guid()))).lid(last)).isEqualTo(1);
    }

    @Test
    void gidsHaveTheSubnetsPrefix() {
        assertThat(start(read("subnet_prefix 0xfec0000000000001")).gidPrefix()).isEqualTo(0xfec0_0000_0000_0001L);
        assertThat(start(read("subnet_prefix fec0::1")).gidPrefix()).isEqualTo(0xfe80L << 48);
    }

    @Test
    void oldHostsAreToldOnlyRatesThatTheyKnow() {
        Topology fast = Topologies.generate("star:hosts=2", new LinkRate(4, LinkSpeed.NDR));
        SubnetManager sm = Fabrics.start(fast, "use_original_extended_sa_rates_only=TRUE");
        List<Port> hosts = Fabrics.adapterPorts(fast);
        assertThat(sm.path(sm.lid(hosts.get(0)), sm.lid(hosts.get(1)), PathFilter.ANY))
                .map(PathRecord::rateGbps)
                .contains(300.0);
    }

    @Test
    void theCacheKeepsTablesUntilALinkBetweenSwitchesChanges() {
        Topology tree = Fabrics.generated("fat-tree:k=4");
        Port lost = Fabrics.adapterPorts(tree).get(5);
        Node leaf = lost.peer().node();
        SubnetManager sm = Fabrics.start(tree, "routing_engine=sssp", "use_ucast_cache=TRUE");
        byte[] before = sm.forwardingTable(leaf).clone();
        sm.sweep(tree.edit().uncable(lost).build());
        assertThat(sm.forwardingTable(leaf)).isEqualTo(before);
        assertThat(sm.port(sm.lid(lost))).isEmpty();
        int uplink = sm.graph().linkPorts(sm.graph().numberOf(leaf))[0];
        sm.sweep(tree.edit().uncable(leaf.port(uplink)).build());
        assertThat(sm.forwardingTable(leaf)).doesNotContain(uplink);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "routing_engine torus-2QoS | opensm.conf:1: the engine torus-2QoS is not modelled",
                "routing_engine ar_torus | set routing_engine=file and lfts_file",
                "qos-ulps | this is a QoS policy",
                "routing_engine ftree,dor | It is next since ftree cannot route",
                "routing_engine no_fallback | no engine is named",
                "root_guid_file = roots | write 'root_guid_file roots'",
                "partition_config_file tenants.conf | tenants.conf, which is not there",
                "hop_weights_file gone | gone, which is not there",
                "sm_inactive TRUE | give the master's",
                "lmc 1\\nlmc_esp0 TRUE | opensm.conf:2: lmc_esp0 TRUE",
                "routing_engine updn\\nroot_guid_file gone.txt | gone.txt, which is not there",
                "routing_engine file | needs lfts_file",
                "routing_engine ftree,no_fallback | ftree cannot route this fabric",
                "Switch 24 | is it an opensm.conf?"
            })
    void badInputIsNamed(String text, String message) {
        assertThatThrownBy(() -> start(read(text.replace("\\n", "\n"))))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anyEngineWillDoWhereNoRouteHasAChoice() {
        assertThat(Fabrics.start(
                                Fabrics.generated("fat-tree:leaves=3,spines=1,hosts_per_leaf=2"),
                                "routing_engine=ar_torus")
                        .engine())
                .isEqualTo("minhop");
    }

    @Test
    void nvidiasKeysLeaveANamedEngineAlone() {
        assertThat(start(read("ar_mode 3\nrouting_engine (null)")).engine()).isEqualTo("minhop");
    }

    @Test
    void aRootFileThatNoEngineNeedsMayBeMissing() {
        assertThat(start(read("root_guid_file gone.txt")).engine()).isEqualTo("minhop");
    }

    @Test
    void runningOutOfLidsIsAnError() {
        assertThatThrownBy(() -> Fabrics.start(Fabrics.generated("fat-tree:k=12"), "lmc=7"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("lower lmc");
    }
}
