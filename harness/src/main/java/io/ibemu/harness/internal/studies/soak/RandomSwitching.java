package io.ibemu.harness.internal.studies.soak;

import java.util.Map;
import java.util.TreeMap;

/** The settings of adaptive routing and congestion control for a round. */
final class RandomSwitching {

    private RandomSwitching() {}

    /** Keys of {@code [opensm]}. Those of adaptive routing count only under an engine that writes groups. */
    static Map<String, String> draw(Dice dice, boolean omniPath) {
        Map<String, String> keys = new TreeMap<>();
        keys.put("port_choice", dice.oneOf("least_load", "least_load", "random"));
        keys.put("least_load.hop_bytes", dice.oneOf("0", "16384"));
        keys.put("ar_sl_mask", dice.oneOf("0xffff", "0xffff", "0xffff", "0xfffe"));
        keys.put("shield_mode", dice.oneOf("0", "3", "3"));
        if (!omniPath && dice.between(0, 2) == 0) {
            keys.put("congestion_control", "TRUE");
            keys.put("cc_sw_cong_setting_control_map", "0x15");
            keys.put("cc_sw_cong_setting_victim_mask", dice.oneOf("0", "0xffff"));
            keys.put("cc_sw_cong_setting_threshold", dice.oneOf("1", "15", "15"));
            keys.put("cc_sw_cong_setting_marking_rate", dice.oneOf("0", "5"));
            keys.put("cc_ca_cong_setting_port_control", dice.oneOf("0", "1"));
            keys.put("cc_ca_cong_setting_control_map", "0xffff");
            keys.put("cc_ca_cong_setting_ccti_timer", dice.oneOf("0", "10", "150"));
            keys.put("cc_ca_cong_setting_ccti_increase", dice.oneOf("1", "4"));
            keys.put("cc_ca_cong_setting_ccti_min", dice.oneOf("0", "0", "1"));
            keys.put("cc_cct", "0:0,3:1,2:1,0:1,0:3,0:10,0:30");
        }
        return keys;
    }
}
