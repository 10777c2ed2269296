package io.ibemu.ipoib.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.testing.Tsv;
import io.ibemu.ipoib.internal.Rig;
import io.ibemu.ipoib.kapi.net.QueueParameter;
import io.ibemu.verbs.kapi.profile.DeviceProfiles;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterfaceSettingsTest {
    private final Notes notes = new Notes();

    @Test
    @Tag("vectors")
    void sizesAreThoseOfTheOriginalCode() {
        for (Tsv.Row row : Tsv.read(Prerequisites.reference("kernel/vectors/ipoib_sizes.tsv"))) {
            int requested = row.intValue("requested");
            QueueParameter.Size patched = new QueueParameter.Size(
                    row.intValue("p2006_size"), row.intValue("p2006_param"), row.intValue("p2006_warns") == 1);
            for (QueueParameter parameter : QueueParameter.values()) {
                assertThat(parameter.size(Revision.PATCH, requested))
                        .as("%s", row)
                        .isEqualTo(patched);
            }
            InterfaceSettings current = read(
                    Revision.CURRENT, "ib_ipoib.send_queue_size=" + requested, "ib_ipoib.recv_queue_size=" + requested);
            assertThat(current.rings().sendEntries()).as("%s", row).isEqualTo(row.intValue("v61_send"));
            assertThat(current.rings().receiveEntries()).as("%s", row).isEqualTo(row.intValue("v61_recv"));
        }
    }

    @Property
    void everySizeIsAPowerOfTwoThatStaysAsItIs(
            @ForAll QueueParameter parameter, @ForAll Revision revision, @ForAll int requested) {
        int entries = parameter.size(revision, requested).entries();
        assertThat(Integer.bitCount(entries)).isOne();
        assertThat(parameter.size(revision, entries)).isEqualTo(new QueueParameter.Size(entries, entries, false));
    }

    @ParameterizedTest
    @CsvSource({"BEFORE, 64, 128", "PATCH, 64, 128", "CURRENT, 128, 256"})
    void eachRevisionHasItsDefaults(Revision revision, int sends, int receives) {
        assertThat(read(revision).rings().sendEntries()).isEqualTo(sends);
        assertThat(read(revision).rings().receiveEntries()).isEqualTo(receives);
        assertThat(notes.list()).isEmpty();
    }

    @Test
    void onlyThePatchLogsItsSizes() {
        assertThat(new Rig(2, Revision.PATCH, "ib_ipoib.sendq_size=1", "ib_ipoib.recvq_size=10000").log(1))
                .containsExactly(
                        "ib0: ipoib_recvq_size is too big, use max 4096 instead",
                        "ib0: RX_RING_SIZE is set to 4096 entries",
                        "ib0: ipoib_sendq_size is too small, use min 64 instead",
                        "ib0: TX_RING_SIZE is set to 64 entries");
        assertThat(new Rig(2, Revision.CURRENT, "ib_ipoib.recv_queue_size=10000").log(1))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PATCH   | ib_ipoib.recvq_size=1000      | gives 512 entries
            CURRENT | ib_ipoib.send_queue_size=64   | gives 128 entries
            CURRENT | ib_ipoib.recvq_size=512       | the current revision calls it recv_queue_size
            PATCH   | ib_ipoib.send_queue_size=512  | the patch revision calls it sendq_size
            BEFORE  | ib_ipoib.recvq_size=512       | fixed at 128
            CURRENT | ib_ipoib.recv_queue_sise=512  | did you mean 'recv_queue_size'
            CURRENT | ib_ipoib.ipoib_enhanced=1     | connectx-2 has no Enhanced IPoIB
            CURRENT | ipoib.rx_ring=1024            | only Enhanced IPoIB has it
            PATCH   | ipoib.tso=on                  | the driver of 2006 does not have it
            CURRENT | ib_ipoib.mtu=9000             | set hosts.ipoib.mtu
            """)
    void aSettingThatDoesNotHoldAsGivenGetsANote(Revision revision, String setting, String note) {
        read(revision, setting);
        assertThat(notes.list())
                .singleElement()
                .asString()
                .startsWith("test.conf:1: ")
                .contains(note);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ib_ipoib.recv_queue_size=big | not a whole number
            ipoib.mode=fast              | neither datagram nor connected
            ipoib.rx_usecs=5000          | outside 0 to 4095
            ipoib.cq.moderation=lean_dum | did you mean 'lean_dim'
            ipoib.cq.windw=8             | did you mean 'window'
            ipoib.txqueuelen=0           | outside 1 to
            ipoib.gro=maybe              | neither on nor off
            ipoib.mtu=71                 | outside 72 to 65520
            ipoib.mtu=9000               | more than the 4092
            ipoib.mdoe=connected         | did you mean 'mode'
            ipoib.recv_queue_size=512    | did you mean 'ib_ipoib.recv_queue_size'
            """)
    void badSettingsAreRefused(String setting, String cause) {
        assertThatThrownBy(() -> read(Revision.CURRENT, setting))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("test.conf:1: ")
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "ipoib.mode=connected, only datagram mode",
        "ipoib.rx_frames=8, no moderation",
        "ipoib.cq.moderation=fixed, no moderation"
    })
    void whatTheDriverOf2006LacksIsRefused(String setting, String cause) {
        assertThatThrownBy(() -> read(Revision.PATCH, setting))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            connectx-3 | CURRENT | ipoib.mode=datagram       | LEGACY   |
            connectx-4 | CURRENT | ipoib.mode=datagram       | ENHANCED |
            connectx-7 | CURRENT | ib_ipoib.ipoib_enhanced=1 | ENHANCED |
            connectx-7 | CURRENT | ib_ipoib.ipoib_enhanced=0 | FALLBACK |
            connectx-7 | CURRENT | ipoib.mode=connected      | FALLBACK | has no connected mode
            connectx-7 | PATCH   | ipoib.mode=datagram       | FALLBACK | has no revision "patch"
            """)
    void theEnhancedDriverRunsWhereverItCan(
            String device, Revision revision, String setting, Driver driver, String lack) {
        assertThat(readOn(device, revision, setting).driver()).isEqualTo(driver);
        if (lack == null) {
            assertThat(notes.list()).isEmpty();
        } else {
            assertThat(notes.list()).singleElement().asString().contains(lack, "ipoib_enhanced=0");
        }
    }

    @Test
    void theModulesSizesLeaveTheEnhancedRingsAsTheyAre() {
        Rings rings = readOn(
                        "connectx-5",
                        Revision.CURRENT,
                        "ib_ipoib.send_queue_size=4096",
                        "ib_ipoib.recv_queue_size=4096")
                .rings();

        assertThat(List.of(rings.sendEntries(), rings.receiveEntries(), rings.txQueueLength()))
                .containsExactly(1024, 512, 8192);
        assertThat(notes.list()).hasSize(2).allMatch(note -> note.contains("ethtool -G"));
        assertThat(readOn("connectx-5", Revision.CURRENT, "ipoib.rx_ring=1000")
                        .rings()
                        .receiveEntries())
                .isEqualTo(1024);
    }

    @ParameterizedTest
    @CsvSource({
        "connectx-2, CURRENT, ipoib.mode=datagram, true, true, true, true",
        "connectx-5, CURRENT, ipoib.mode=datagram, true, true, true, true",
        "connectx-5, CURRENT, ipoib.tx_checksum=off, false, true, false, true",
        "connectx-5, CURRENT, ipoib.gro=off, true, true, true, false",
        "connectx-2, CURRENT, ipoib.mode=connected, false, false, false, false",
        "connectx-2, PATCH, ipoib.mode=datagram, false, false, false, false",
        "tavor, CURRENT, ipoib.mode=datagram, false, false, false, true"
    })
    void offloadsFollowTheAdapterTheModeAndTheDriver(
            String device, Revision revision, String setting, boolean tx, boolean rx, boolean tso, boolean gro) {
        Offloads offloads = readOn(device, revision, setting).offloads();

        assertThat(List.of(offloads.txChecksum(), offloads.rxChecksum(), offloads.largeSend(), offloads.gro()))
                .containsExactly(tx, rx, tso, gro);
    }

    @Test
    void theBroadcastGroupCapsTheMtu() {
        Rig rig = new Rig(2, Revision.CURRENT, "ipoib.mtu=4092");
        assertThat(rig.net(0).mtuBytes()).isEqualTo(2044);
        assertThat(rig.notes.list()).anyMatch(note -> note.contains("mtu=4092 gives 2044"));
    }

    private InterfaceSettings read(Revision revision, String... settings) {
        return readOn("connectx-2", revision, settings);
    }

    private InterfaceSettings readOn(String device, Revision revision, String... settings) {
        return InterfaceSettings.read(
                revision, Rig.parameters(settings), new DeviceProfiles().named(device, Origin.NONE), 4096, notes);
    }
}
