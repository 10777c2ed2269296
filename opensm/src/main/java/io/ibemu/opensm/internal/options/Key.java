package io.ibemu.opensm.internal.options;

import io.ibemu.core.Origin;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The keys of opensm.conf whose values count, with OpenSM's defaults. */
public enum Key {
    GUID(Kind.TEXT, "0x0000000000000000"),
    SUBNET_PREFIX(Kind.TEXT, "0xfe80000000000000"),
    LMC(Kind.BYTE, "0", 7),
    REASSIGN_LIDS(Kind.FLAG, "FALSE"),
    SWEEP_ON_TRAP(Kind.FLAG, "TRUE"),
    SWEEP_INTERVAL(Kind.NUMBER, "10", 0xFFFF_FFFFL),
    USE_UCAST_CACHE(Kind.FLAG, "FALSE"),
    ROUTING_ENGINE(Kind.TEXT),
    ROOT_GUID_FILE(Kind.FILE),
    CN_GUID_FILE(Kind.FILE),
    IO_GUID_FILE(Kind.FILE),
    IDS_GUID_FILE(Kind.FILE),
    GUID_ROUTING_ORDER_FILE(Kind.FILE),
    GUID_ROUTING_ORDER_NO_SCATTER(Kind.FLAG, "FALSE"),
    HOP_WEIGHTS_FILE(Kind.FILE),
    PORT_SEARCH_ORDERING_FILE(Kind.FILE),
    PORT_PROF_IGNORE_FILE(Kind.FILE),
    LFTS_FILE(Kind.FILE),
    CONNECT_ROOTS(Kind.FLAG, "FALSE"),
    MAX_REVERSE_HOPS(Kind.NUMBER, "0", 0xFFFF),
    QUASI_FTREE_INDEXING(Kind.FLAG, "FALSE"),
    PORT_PROFILE_SWITCH_NODES(Kind.FLAG, "FALSE"),
    PORT_SHIFTING(Kind.FLAG, "FALSE"),
    SCATTER_PORTS(Kind.NUMBER, "0", 0xFFFF_FFFFL),
    PARTITION_CONFIG_FILE(Kind.FILE),
    ALLOW_BOTH_PKEYS(Kind.FLAG, "FALSE"),
    DISABLE_MULTICAST(Kind.FLAG, "FALSE"),
    ENABLE_QUIRKS(Kind.FLAG, "FALSE"),
    USE_ORIGINAL_EXTENDED_SA_RATES_ONLY(Kind.FLAG, "FALSE"),
    SUBNET_TIMEOUT(Kind.BYTE, "18", 31),
    HEAD_OF_QUEUE_LIFETIME(Kind.LIFETIME, "0x12", 31),
    LEAF_HEAD_OF_QUEUE_LIFETIME(Kind.LIFETIME, "0x10", 31),
    MAX_OP_VLS(Kind.BYTE, "5", 255),
    QOS(Kind.FLAG, "FALSE"),
    QOS_POLICY_FILE(Kind.FILE),
    QOS_HIGH_LIMIT(Kind.HIGH_LIMIT, "-1", 255),
    QOS_VLARB_HIGH(Kind.ARBITRATION),
    QOS_VLARB_LOW(Kind.ARBITRATION),
    QOS_SL2VL(Kind.SL_TO_VL),
    QOS_CA_HIGH_LIMIT(Kind.HIGH_LIMIT, "-1", 255),
    QOS_CA_VLARB_HIGH(Kind.ARBITRATION),
    QOS_CA_VLARB_LOW(Kind.ARBITRATION),
    QOS_CA_SL2VL(Kind.SL_TO_VL),
    QOS_SWE_HIGH_LIMIT(Kind.HIGH_LIMIT, "-1", 255),
    QOS_SWE_VLARB_HIGH(Kind.ARBITRATION),
    QOS_SWE_VLARB_LOW(Kind.ARBITRATION),
    QOS_SWE_SL2VL(Kind.SL_TO_VL),

    CONGESTION_CONTROL(Kind.FLAG, "FALSE"),
    CC_SW_CONG_SETTING_CONTROL_MAP(Kind.NUMBER, "0x0", 0xFFFF_FFFFL),
    CC_SW_CONG_SETTING_VICTIM_MASK(Kind.PORT_MASK, "0x" + "0".repeat(64)),
    CC_SW_CONG_SETTING_THRESHOLD(Kind.NIBBLE, "0x00", 15),
    CC_SW_CONG_SETTING_PACKET_SIZE(Kind.BYTE, "0", 255),
    CC_SW_CONG_SETTING_MARKING_RATE(Kind.NUMBER, "0", 0xFFFF),
    CC_CA_CONG_SETTING_PORT_CONTROL(Kind.NUMBER, "0x0000", 0xFFFF),
    CC_CA_CONG_SETTING_CONTROL_MAP(Kind.NUMBER, "0x0000", 0xFFFF),
    CC_CA_CONG_SETTING_CCTI_TIMER(Kind.BY_SL, "0 0", 0xFFFF),
    CC_CA_CONG_SETTING_CCTI_INCREASE(Kind.BY_SL, "0 0", 255),
    CC_CA_CONG_SETTING_CCTI_MIN(Kind.BY_SL, "0 0", 255),
    CC_CCT(Kind.GAPS),

    // These are only NVIDIA's. Their defaults are second-hand.
    AR_MODE(Kind.BYTE, "3", 3),
    AR_SL_MASK(Kind.NUMBER, "0xFFFF", 0xFFFF),
    AR_TRANSPORT_MASK(Kind.BYTE, "0x000A", 255),
    SHIELD_MODE(Kind.BYTE, "3", 3),

    // From here on they are not modelled, and are read to refuse the values that would change an answer.
    SM_INACTIVE(Kind.FLAG, "FALSE"),
    LMC_ESP0(Kind.FLAG, "FALSE"),
    AVOID_THROTTLED_LINKS(Kind.FLAG, "FALSE"),
    FORCE_LINK_SPEED(Kind.BYTE, "15", 15),
    FORCE_LINK_SPEED_EXT(Kind.BYTE, "31", 31),
    FORCE_LINK_WIDTH(Kind.BYTE, "255", 255),
    FDR10(Kind.BYTE, "1", 2),
    PACKET_LIFE_TIME(Kind.LIFETIME, "0x12", 31),
    CC_SW_CONG_SETTING_CREDIT_MASK(Kind.PORT_MASK, "0x" + "0".repeat(64)),
    CC_SW_CONG_SETTING_CREDIT_STARVATION_THRESHOLD(Kind.NIBBLE, "0x00", 15);

    /** The syntax of a value. */
    public enum Kind {
        FLAG,
        /** Any number that fits its field. */
        NUMBER,
        /** A number in a field of 8 bits, of which not all need be valid. */
        BYTE,
        /** A byte of which a switch takes the low five bits. */
        LIFETIME,
        /** Likewise four. */
        NIBBLE,
        /** A number, or -1 for none. */
        HIGH_LIMIT,
        TEXT,
        FILE,
        ARBITRATION,
        SL_TO_VL,
        /** A bit for each port of a switch. */
        PORT_MASK,
        /** An SL and its number. The key stands once for each SL. */
        BY_SL,
        /** A congestion control table. */
        GAPS
    }

    private static final Map<String, Key> BY_NAME =
            Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(Key::toString, key -> key));

    private final Kind kind;
    private final String defaultValue;
    private final long max;

    Key(Kind kind) {
        this(kind, Setting.UNSET);
    }

    Key(Kind kind, String defaultValue) {
        this(kind, defaultValue, 0);
    }

    Key(Kind kind, String defaultValue, long max) {
        this.kind = kind;
        this.defaultValue = defaultValue;
        this.max = max;
    }

    public static Optional<Key> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    public Kind kind() {
        return kind;
    }

    public String defaultValue() {
        return defaultValue;
    }

    public boolean isModelled() {
        return compareTo(SM_INACTIVE) < 0;
    }

    /** Whether OpenSM 3.3.23 lacks it. */
    public boolean isNvidias() {
        return compareTo(AR_MODE) >= 0 && isModelled();
    }

    /** What holds when a checked value follows an earlier one. */
    public String after(String earlier, String value) {
        return kind == Kind.BY_SL ? checked(earlier + "," + value, Origin.NONE) : value;
    }

    /** What stands after its name in each of the lines that a checked value takes. */
    public List<String> lines(String value) {
        return kind == Kind.BY_SL ? List.of(value.split(",", -1)) : List.of(value);
    }

    long max() {
        return max;
    }

    /** A value that a user gave to ibemu, as OpenSM would have it written; an error if it makes no sense for this key. */
    public String checked(String value, Origin origin) {
        String what = toString();
        boolean unset = value.isEmpty() || value.equals(Setting.UNSET);
        return switch (kind) {
            case FLAG -> Values.flag(what, value, origin) ? "TRUE" : "FALSE";
            case NUMBER, BYTE, LIFETIME, NIBBLE, HIGH_LIMIT -> {
                Values.number(what, value, kind == Kind.HIGH_LIMIT ? -1 : 0, max, origin);
                yield value;
            }
            case TEXT, FILE -> unset ? Setting.UNSET : value;
            case ARBITRATION -> unset ? Setting.UNSET : QosText.ofTurns(Values.arbitration(what, value, origin));
            case SL_TO_VL -> unset ? Setting.UNSET : QosText.ofVls(Values.slToVl(what, value, origin));
            case PORT_MASK -> {
                CongestionText.ports(what, value, origin);
                yield value;
            }
            case BY_SL -> CongestionText.ofSls(CongestionText.bySl(what, value, max, origin));
            case GAPS ->
                unset
                        ? Setting.UNSET
                        : CongestionText.gaps(what, value, origin).stream()
                                .map(gap -> gap.shift() + ":" + gap.multiplier())
                                .collect(Collectors.joining(","));
        };
    }

    /** The name in opensm.conf. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
