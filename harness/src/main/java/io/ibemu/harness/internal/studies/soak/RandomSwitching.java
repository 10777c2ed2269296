package io.ibemu.harness.internal.studies.soak;

import io.ibemu.core.Inputs;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** The settings of adaptive routing, congestion control and the QoS policy for a round. */
final class RandomSwitching {

    static final String POLICY_FILE = "soak-policy.conf";

    /** It gives NVMe-oF a small MTU and a low rate, and puts that, perftest's -R and IPoIB on three SLs. */
    static final String POLICY = """
            qos-levels
                qos-level
                    name: Slow
                    sl: 3
                    mtu-limit: 3
                    rate-limit: 3
                end-qos-level
            end-qos-levels
            qos-match-rules
                qos-match-rule
                    service-id: 0x1061144
                    qos-level-name: Slow
                end-qos-match-rule
            end-qos-match-rules
            qos-ulps
                default : 0
                any, service-id 0x1064853 : 2
                ipoib : 1
            end-qos-ulps
            """;

    private RandomSwitching() {}

    /** Inputs that have the policy. */
    static Inputs inputs() {
        return Inputs.holding(Path.of(POLICY_FILE), POLICY.getBytes(StandardCharsets.UTF_8));
    }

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
        if (!omniPath && dice.between(0, 3) == 0) {
            keys.put("qos", "TRUE");
            keys.put("qos_policy_file", POLICY_FILE);
        }
        return keys;
    }
}
