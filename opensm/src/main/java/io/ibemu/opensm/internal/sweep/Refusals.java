package io.ibemu.opensm.internal.sweep;

import io.ibemu.core.InputException;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.internal.options.CNumber;
import io.ibemu.opensm.internal.options.Key;
import io.ibemu.opensm.internal.options.OtherKeys;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** The settings that are not modelled. Each is refused only for the answers that it would change. */
public final class Refusals {
    private static final List<Integer> WIDTH_BY_BIT = List.of(1, 4, 8, 12, 2);
    private static final int EXTENDED_SPEEDS_OFF = 30;
    private static final int FDR10_OFF = 2;
    private static final int USUAL_PACKET_LIFE = 0x12;

    private final Options options;
    private final Topology topology;
    private boolean pathsHold;

    public Refusals(Options options, Topology topology) {
        this.options = options;
        this.topology = topology;
    }

    /** Refuses what would change LIDs or forwarding tables. */
    public void ofTables() {
        if (flag(Key.SM_INACTIVE)) {
            throw refuse(Key.SM_INACTIVE, "keeps this OpenSM from managing the fabric; give the master's opensm.conf");
        }
        if (flag(Key.LMC_ESP0) && number(Key.LMC) > 0) {
            throw refuse(Key.LMC_ESP0, "gives managed switches several LIDs, which is not modelled; set it to FALSE");
        }
        if (number(Key.MAX_OP_VLS) == 0) {
            throw refuse(Key.MAX_OP_VLS, "leaves each port with the lanes that it had; write 1 to 5, for 1 to 15 VLs");
        }
        foreign("updn_lid_tracking_mode", "held_back_sw_file");
    }

    /** Refuses what would change a PathRecord. */
    public void ofPaths() {
        if (pathsHold) {
            return;
        }
        for (Key key : List.of(Key.FORCE_LINK_WIDTH, Key.FORCE_LINK_SPEED, Key.FORCE_LINK_SPEED_EXT, Key.FDR10)) {
            if (number(key) != CNumber.at(key.defaultValue(), 0).value()) {
                requireRates(key);
            }
        }
        if (flag(Key.QOS)) {
            foreign("enhanced_qos_policy_file");
        }
        foreign("max_rate_enum", "max_neighbor_mtu");
        pathsHold = true;
    }

    /** Refuses what would change who may join a multicast group. */
    public void ofGroups() {
        foreign("default_mcg_mtu", "default_mcg_rate");
    }

    /** Refuses what would change how packets flow. */
    public void ofTraffic() {
        ofPaths();
        ofGroups();
        if (flag(Key.CONGESTION_CONTROL) && CongestionSettings.starvesCredits(options)) {
            throw refuse(
                    Key.CC_SW_CONG_SETTING_CREDIT_STARVATION_THRESHOLD,
                    "has switches hold back the credits of adapters, which is not modelled; set it to 0");
        }
        if (flag(Key.CONGESTION_CONTROL)
                && topology.links().stream().anyMatch(port -> port.rate().speed() == LinkSpeed.OPA)) {
            throw refuse(Key.CONGESTION_CONTROL, "is modelled for InfiniBand, and not for Omni-Path; set it to FALSE");
        }
        foreign("mlnx_congestion_control");
        long headOfQueue = Math.max(number(Key.HEAD_OF_QUEUE_LIFETIME), number(Key.LEAF_HEAD_OF_QUEUE_LIFETIME));
        long harmless = Math.min(USUAL_PACKET_LIFE, headOfQueue);
        if (number(Key.PACKET_LIFE_TIME) < harmless) {
            throw refuse(
                    Key.PACKET_LIFE_TIME,
                    "drops packets before the head-of-queue lifetime does, which is not modelled; set it to " + harmless
                            + " or more");
        }
    }

    /** Refuses what would change the groups of ports that an engine has written. */
    public void ofAdaptiveRouting() {
        foreign("enable_ar_by_device_cap", "adv_routing_engine");
    }

    private void requireRates(Key key) {
        int mask = (int) number(key);
        for (Port port : topology.links()) {
            if (mask != 0 && !allows(key, mask, port.rate())) {
                throw refuse(
                        key,
                        "rules out the " + port.rate() + " of the link at " + port + ", and links do not train again"
                                + " here; give a topology with the rates that result, or set it to "
                                + key.defaultValue());
            }
        }
    }

    private static boolean allows(Key key, int mask, LinkRate rate) {
        return switch (rate.speed()) {
            case OPA, UNLIMITED -> true;
            case SDR -> allows(key, mask, rate, Key.FORCE_LINK_SPEED, 1);
            case DDR -> allows(key, mask, rate, Key.FORCE_LINK_SPEED, 2);
            case QDR -> allows(key, mask, rate, Key.FORCE_LINK_SPEED, 4);
            case FDR10 -> key == Key.FDR10 ? mask != FDR10_OFF : allows(key, mask, rate, Key.FORCE_LINK_SPEED, 4);
            case FDR -> allows(key, mask, rate, Key.FORCE_LINK_SPEED_EXT, 1);
            case EDR -> allows(key, mask, rate, Key.FORCE_LINK_SPEED_EXT, 2);
            case HDR -> allows(key, mask, rate, Key.FORCE_LINK_SPEED_EXT, 4);
            case NDR, XDR -> allows(key, mask, rate, Key.FORCE_LINK_SPEED_EXT, 8);
        };
    }

    private static boolean allows(Key key, int mask, LinkRate rate, Key speedKey, int speedBit) {
        if (key == Key.FORCE_LINK_WIDTH) {
            return (mask >> WIDTH_BY_BIT.indexOf(rate.width()) & 1) != 0;
        }
        return key != speedKey || (mask != EXTENDED_SPEEDS_OFF && (mask & speedBit) != 0);
    }

    private void foreign(String... keys) {
        for (String key : keys) {
            List<String> harmless = Objects.requireNonNull(OtherKeys.FOREIGN.get(key));
            Optional<String> value = options.text(key).map(Refusals::plain);
            if (value.isPresent() && !harmless.contains(value.get())) {
                throw new InputException(
                        options.origin(key),
                        key + " " + value.get() + " is not modelled, and OpenSM 3.3.23 lacks it; set it to "
                                + harmless.get(0) + " to see the fabric without it");
            }
        }
    }

    private static String plain(String value) {
        CNumber number = CNumber.at(value, 0);
        return number.fills(value)
                ? String.valueOf(number.value())
                : value.matches("(?i)TRUE|FALSE") ? value.toUpperCase(Locale.ROOT) : value;
    }

    private boolean flag(Key key) {
        return options.flag(key.toString());
    }

    private long number(Key key) {
        return options.number(key.toString());
    }

    private InputException refuse(Key key, String why) {
        String name = key.toString();
        return new InputException(
                options.origin(name), name + " " + options.text(name).orElse("") + " " + why);
    }
}
