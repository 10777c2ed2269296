package io.ibemu.opensm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.subnet.CongestionControl;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CongestionKeysTest {

    private static final String CONFIG = """
            congestion_control TRUE
            cc_sw_cong_setting_control_map 0x15
            cc_sw_cong_setting_victim_mask 0x106
            cc_sw_cong_setting_threshold 0x0f
            cc_sw_cong_setting_packet_size 8
            cc_sw_cong_setting_marking_rate 010
            cc_ca_cong_setting_port_control 0x0001
            cc_ca_cong_setting_control_map 0x0005
            cc_ca_cong_setting_ccti_timer 0 1
            cc_ca_cong_setting_ccti_timer 2\t150
            cc_ca_cong_setting_ccti_timer 0 10
            cc_ca_cong_setting_ccti_timer 75
            cc_ca_cong_setting_ccti_increase 1 9
            cc_ca_cong_setting_ccti_increase 2 3
            cc_ca_cong_setting_ccti_min 2 1
            cc_cct 0:0,3:1, 2:0x10
            """;

    private final Notes notes = new Notes();

    @TempDir
    Path folder;

    @Test
    void eachKeyReachesItsField() {
        CongestionControl control = control(read(CONFIG));
        assertThat(control.marking()).isEqualTo(new CongestionControl.Marking(15, 8, 8, Set.of(1, 2, 8)));
        assertThat(control.throttling().bySl()).isTrue();
        assertThat(control.throttling().levels().subList(0, 3))
                .containsExactly(
                        new CongestionControl.Level(10 * 1_024_000, 0, 0),
                        CongestionControl.Level.OFF,
                        new CongestionControl.Level(150 * 1_024_000, 3, 1));
        assertThat(control.throttling().table().stream().map(gap -> gap.afterPs(800)))
                .containsExactly(0L, 100L, 3200L);
        assertThat(notes.list()).singleElement().asString().contains(":12", "drops this line");
        assertThat(control(read(CONFIG.replace("\n", " \r\n")))).isEqualTo(control);
        assertThat(control(read(read(CONFIG).toConfigFile()))).isEqualTo(control);
    }

    @Test
    @Tag("slow")
    void realOpenSmReadsThemAlike() {
        RealOpenSm real = new RealOpenSm(folder, Fabrics.generated("star:hosts=2"), Options.defaults());
        Fabrics.write(folder.resolve("opensm.conf"), CONFIG);
        String rewritten = real.rewrite()
                .lines()
                .filter(line -> line.matches("(cc_|congestion_control).*"))
                .collect(Collectors.joining("\n"));
        assertThat(control(read(rewritten))).isEqualTo(control(read(CONFIG)));
    }

    @Test
    void aSettingJoinsThoseOfOtherSlsAndAValueAloneIsForAll() {
        Options options = read(CONFIG);
        String key = "cc_ca_cong_setting_ccti_timer";
        assertThat(options.with(key, "2 5").text(key)).hasValue("0 10,2 5");
        assertThat(control(options.with(key, "5")).throttling().levels().get(0).timerPs())
                .isEqualTo(5 * 1_024_000);
    }

    @ParameterizedTest
    @CsvSource({
        "cc_sw_cong_setting_control_map, 0x11, no switch marks",
        "cc_ca_cong_setting_control_map, 0x1, no adapter answers",
        "cc_cct, 0:9, no sender slows"
    })
    void settingsThatDoNothingGetANote(String key, String value, String note) {
        control(read(CONFIG).with(key, value));
        assertThat(notes.list()).anyMatch(each -> each.contains(note));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "cc_cct 0:0,4:1 | a shift",
                "cc_cct 0:0,7 | SHIFT:MULTIPLIER",
                "cc_sw_cong_setting_victim_mask 0xfg | hexadecimal",
                "cc_ca_cong_setting_ccti_min 16 1 | the SL"
            })
    void aBadValueIsRefusedWithItsLine(String line, String cause) {
        assertThatThrownBy(() -> read(CONFIG + line))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(":17", cause);
    }

    @Test
    void creditStarvationIsRefusedForTraffic() {
        SubnetManager sm = Fabrics.start(
                Fabrics.generated("star:hosts=2"),
                read(CONFIG + "cc_sw_cong_setting_control_map 0x1f\ncc_sw_cong_setting_credit_mask 0x2\n"
                        + "cc_sw_cong_setting_credit_starvation_threshold 3"));
        assertThatThrownBy(sm::requireModelledTraffic).hasMessageContaining("hold back the credits");
    }

    private Options read(String text) {
        return Options.read(Fabrics.write(folder.resolve("ours.conf"), text), notes);
    }

    private CongestionControl control(Options options) {
        return SubnetManager.start(Fabrics.generated("star:hosts=2"), options, Revision.CURRENT, notes)
                .congestionControl()
                .orElseThrow();
    }
}
