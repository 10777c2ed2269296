package io.ibemu.opensm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.subnet.Join;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.PortQos.Turn;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.internal.options.Key;
import java.nio.file.Path;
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
                .with("partition_config_file", "");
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
        SubnetManager sm =
                start(published("scinet-2010.conf").with("qos", "TRUE").with("partition_config_file", ""));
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
    void readsTheOptionsOf2006AsPeopleTypeThem() {
        Options options = read(
                "# cached\r\nEnable_Quirks = true # why\r\n\r\n\tno_qos FALSE\r\nupdn_guid_file \"my roots\"\r\nlmc\t0x2\r\n");
        assertThat(options.toConfigFile().lines())
                .contains("enable_quirks TRUE", "qos TRUE", "root_guid_file " + folder.resolve("my roots"));
        assertThat(options.number("lmc")).isEqualTo(2);
        assertThat(notes.list()).isEmpty();
    }

    @Test
    void notesWhatWouldMatterAndIsNotModelled() {
        start(
                read(
                        "log_flags 0xff\nhop_weights_file /w\nvl_stall_count 0x07\nar_sl_mask 1\nrouting_engine lash\npartition_config_file gone\n"));
        assertThat(notes.list())
                .map(note -> note.substring(note.indexOf("opensm.conf:") + 12, note.indexOf("opensm.conf:") + 23))
                .containsExactly("4: 'ar_sl_m", "2: hop_weig", "6: partitio", "5: lash fel");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "lmc 8 | opensm.conf:1: lmc cannot be '8'",
                "enable_quirks yes | write TRUE or FALSE",
                "qos_sl2vl 0,16 | a VL in qos_sl2vl cannot be '16'",
                "qos_vlarb_low 1 | write VL:WEIGHT",
                "routing_engine updown | did you mean 'updn'?",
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
