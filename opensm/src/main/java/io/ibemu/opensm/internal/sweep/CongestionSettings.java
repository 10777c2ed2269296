package io.ibemu.opensm.internal.sweep;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.subnet.CongestionControl;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.internal.options.CongestionText;
import io.ibemu.opensm.internal.options.Key;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** What the {@code cc_*} keys have a subnet manager write into switches and adapters. */
public final class CongestionSettings {

    // The bits of a switch's control map. A setting whose bit is clear stays as at power-on, which is zero.
    private static final int VICTIM_MASK = 1;
    private static final int CREDIT_MASK = 1 << 1;
    private static final int THRESHOLD_AND_SIZE = 1 << 2;
    private static final int STARVATION = 1 << 3;
    private static final int MARKING_RATE = 1 << 4;

    private static final long TIMER_UNIT_PS = 1024 * Time.NANOSECOND;

    private final Options options;
    private final long switchMap;

    private CongestionSettings(Options options) {
        this.options = options;
        switchMap = number(Key.CC_SW_CONG_SETTING_CONTROL_MAP);
    }

    /** Empty unless {@code congestion_control} is on. Settings that leave it without effect get a note. */
    public static Optional<CongestionControl> of(Options options, Notes notes) {
        if (!options.flag(Key.CONGESTION_CONTROL.toString())) {
            return Optional.empty();
        }
        CongestionSettings settings = new CongestionSettings(options);
        CongestionControl control = new CongestionControl(settings.marking(), settings.throttling());
        idleCause(control)
                .ifPresent(cause -> notes.add(
                        options.origin(Key.CONGESTION_CONTROL.toString()), "congestion_control is TRUE, but " + cause));
        return Optional.of(control);
    }

    /** Whether switches are to hold back the credits of adapters that pass over BECNs. */
    static boolean starvesCredits(Options options) {
        CongestionSettings settings = new CongestionSettings(options);
        return settings.isValid(STARVATION)
                && settings.isValid(CREDIT_MASK)
                && settings.number(Key.CC_SW_CONG_SETTING_CREDIT_STARVATION_THRESHOLD) > 0
                && !settings.ports(Key.CC_SW_CONG_SETTING_CREDIT_MASK).isEmpty();
    }

    private static Optional<String> idleCause(CongestionControl control) {
        CongestionControl.Throttling throttling = control.throttling();
        if (control.marking().threshold() == 0) {
            return Optional.of("no switch marks a packet; set cc_sw_cong_setting_threshold, and bit 2 (0x4) of"
                    + " cc_sw_cong_setting_control_map");
        }
        if (throttling.levels().stream().allMatch(level -> level.increase() == 0)) {
            return Optional.of("no adapter answers a BECN; set cc_ca_cong_setting_ccti_increase for an SL, and that"
                    + " SL's bit of cc_ca_cong_setting_control_map");
        }
        return throttling.table().stream().allMatch(gap -> gap.multiplier() == 0)
                ? Optional.of("no sender slows down; give cc_cct two or more entries, with gaps that grow")
                : Optional.empty();
    }

    private CongestionControl.Marking marking() {
        return new CongestionControl.Marking(
                ifValid(THRESHOLD_AND_SIZE, Key.CC_SW_CONG_SETTING_THRESHOLD),
                ifValid(THRESHOLD_AND_SIZE, Key.CC_SW_CONG_SETTING_PACKET_SIZE),
                ifValid(MARKING_RATE, Key.CC_SW_CONG_SETTING_MARKING_RATE),
                isValid(VICTIM_MASK) ? ports(Key.CC_SW_CONG_SETTING_VICTIM_MASK) : Set.of());
    }

    private CongestionControl.Throttling throttling() {
        long controlledSls = number(Key.CC_CA_CONG_SETTING_CONTROL_MAP);
        List<CongestionControl.Level> levels = IntStream.range(0, PortQos.SLS)
                .mapToObj(sl -> (controlledSls >> sl & 1) == 0 ? CongestionControl.Level.OFF : level(sl))
                .toList();
        // Of a table with one entry, OpenSM writes only zeros.
        List<CongestionControl.Gap> table = options.text(Key.CC_CCT.toString())
                .map(text -> CongestionText.gaps(Key.CC_CCT.toString(), text, options.origin(Key.CC_CCT.toString())))
                .filter(gaps -> gaps.size() > 1)
                .orElse(List.of(new CongestionControl.Gap(0, 0)));
        return new CongestionControl.Throttling((number(Key.CC_CA_CONG_SETTING_PORT_CONTROL) & 1) != 0, levels, table);
    }

    private CongestionControl.Level level(int sl) {
        return new CongestionControl.Level(
                ofSl(Key.CC_CA_CONG_SETTING_CCTI_TIMER, sl) * TIMER_UNIT_PS,
                ofSl(Key.CC_CA_CONG_SETTING_CCTI_INCREASE, sl),
                ofSl(Key.CC_CA_CONG_SETTING_CCTI_MIN, sl));
    }

    private int ofSl(Key key, int sl) {
        String name = key.toString();
        return options.text(name)
                .map(text -> CongestionText.bySl(name, text, Integer.MAX_VALUE, options.origin(name)))
                .map(values -> values.getOrDefault(sl, 0L).intValue())
                .orElse(0);
    }

    private Set<Integer> ports(Key key) {
        String name = key.toString();
        return CongestionText.ports(name, options.text(name).orElse("0"), options.origin(name));
    }

    private int ifValid(int bit, Key key) {
        return isValid(bit) ? (int) number(key) : 0;
    }

    private boolean isValid(int bit) {
        return (switchMap & bit) != 0;
    }

    private long number(Key key) {
        return options.number(key.toString());
    }
}
