package io.ibemu.opensm.internal.policy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The blocks of a policy file, and the keywords that each may hold. */
final class Grammar {
    /** The block that is the whole file. */
    static final String FILE = "";

    static final String END = "end-";

    private static final Map<String, List<String>> CHILDREN = Map.of(
            FILE,
            List.of("port-groups", "qos-levels", "qos-match-rules", "qos-ulps", "qos-setup"),
            "port-groups",
            List.of("port-group"),
            "qos-levels",
            List.of("qos-level"),
            "qos-match-rules",
            List.of("qos-match-rule"),
            "qos-setup",
            List.of("vlarb-tables", "sl2vl-tables"),
            "vlarb-tables",
            List.of("vlarb-scope"),
            "sl2vl-tables",
            List.of("sl2vl-scope"));

    private static final Map<String, List<String>> FIELDS = Map.of(
            "port-group", words("name: use: port-guid: port-name: partition: pkey: node-type:"),
            "qos-level", words("name: use: sl: mtu-limit: rate-limit: packet-life: path-bits: pkey:"),
            "qos-match-rule", words("use: source: destination: service-id: qos-class: pkey: qos-level-name:"),
            "vlarb-scope", words("group: across: vlarb-high: vlarb-low: vl-high-limit:"),
            "sl2vl-scope", words("group: across: across-from: across-to: from: to: sl2vl-table:"),
            "qos-ulps",
                    words("default: ipoib: ipoib,pkey sdp: sdp,port-num rds: rds,port-num iser: iser,port-num"
                            + " srp,target-port-guid any,service-id any,pkey any,target-port-guid"
                            + " any,source-port-guid any,source-target-port-guid"));

    private static final Set<String> SINGLE =
            Set.copyOf(words("name: use: sl: mtu-limit: rate-limit: packet-life: qos-level-name: sl2vl-table:"));

    private Grammar() {}

    static List<String> children(String block) {
        return CHILDREN.getOrDefault(block, List.of());
    }

    static List<String> fields(String block) {
        return FIELDS.getOrDefault(block, List.of());
    }

    /** Whether a block may have the field only once. */
    static boolean isSingle(String field) {
        return SINGLE.contains(field);
    }

    /** The words that open and close blocks, each before any that it begins with. */
    static List<String> blockWords() {
        return CHILDREN.values().stream()
                .flatMap(List::stream)
                .flatMap(block -> Stream.of(block, END + block))
                .sorted((a, b) -> b.compareTo(a))
                .toList();
    }

    static Set<String> fieldWords() {
        return FIELDS.values().stream().flatMap(List::stream).collect(Collectors.toSet());
    }

    static Shape shape(String field) {
        return switch (field) {
            case "use:" -> Shape.REMARK;
            case "name:", "qos-level-name:" -> Shape.NAME;
            case "port-name:", "partition:", "source:", "destination:" -> Shape.NAMES;
            case "group:", "across:", "across-from:", "across-to:" -> Shape.NAMES;
            case "port-guid:", "pkey:", "path-bits:", "service-id:", "qos-class:" -> Shape.RANGES;
            case "node-type:" -> Shape.NODE_TYPES;
            case "from:", "to:" -> Shape.PORTS;
            case "vlarb-high:", "vlarb-low:" -> Shape.WEIGHTS;
            case "sl2vl-table:" -> Shape.VLS;
            default -> field.endsWith(":") ? Shape.NUMBER : Shape.RANGES_AND_SL;
        };
    }

    private static List<String> words(String text) {
        return List.of(text.split(" "));
    }
}
