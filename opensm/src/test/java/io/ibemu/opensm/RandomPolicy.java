package io.ibemu.opensm;

import io.ibemu.core.topology.Port;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws QoS policies that OpenSM accepts, and queries that their rules have a fair chance to match. */
final class RandomPolicy {
    /** For {@code star:hosts=3,adapters=2}, with {@code @1} for the GUID of the adapter 1. */
    static final String PARTITIONS = """
            Default=0x7fff, ipoib, sl=1 : ALL=full;
            red=0x0102, ipoib, sl=2 : @1=full, @2=full, @3;
            blue=0x0201 : @0=full, @1, @2, @4=full;
            """;

    private static final String[] PKEYS = {"0x7fff", "0xffff", "0x102", "0x8201", "0x100-0x300"};
    private static final String[] SERVICES = {"0x10005", "0x1060cbc", "0x10648ca", "0x1061144", "0xfedcba9876543210"};

    private final Random random;
    private final List<Port> ports;

    RandomPolicy(long seed, List<Port> ports) {
        random = new Random(seed * 7919);
        this.ports = ports;
    }

    String text() {
        StringBuilder text = new StringBuilder("qos-ulps\n default : " + sl() + "\n");
        text.append(several(3, "", () -> " " + ulp() + " : " + sl() + " # why\n"));
        text.append("end-qos-ulps\nport-groups\n");
        for (int group = 0; group < 3; group++) {
            text.append("port-group\n name: group " + group + "\n use: a port-group, sl: 3\n");
            text.append(several(2, "", () -> " " + member() + "\n")).append("end-port-group\n");
        }
        text.append("end-port-groups\nqos-levels\n");
        for (String name : List.of("a", "b", "c", pick("d", "Default"))) {
            text.append("qos-level\n name: " + name + "\n sl: " + sl() + "\n")
                    .append(maybe("mtu-limit: " + (1 + random.nextInt(5))))
                    .append(maybe("rate-limit: " + (2 + random.nextInt(17))))
                    .append(maybe("packet-life: " + random.nextInt(24)))
                    .append(maybe("pkey: " + several(3, ", ", () -> pick(PKEYS))))
                    .append("end-qos-level\n");
        }
        return text + "end-qos-levels\nqos-match-rules\n" + several(4, "", this::rule) + "end-qos-match-rules\n";
    }

    /** The same with one slip of the hand, which OpenSM may or may not forgive. */
    String damaged(String text) {
        int at = random.nextInt(text.length());
        String junk = pick("", "\n", " ", "\r", "\"", "#", ",", "-", ":", "0", "x", "A", " qos-level ");
        return new StringBuilder(text).replace(at, at + random.nextInt(3), junk).toString();
    }

    PathFilter query() {
        PathFilter filter = PathFilter.ANY;
        filter = random.nextBoolean()
                ? filter
                : filter.withServiceId(Long.parseUnsignedLong(pick(SERVICES).substring(2), 16));
        filter = random.nextBoolean() ? filter : filter.withPkey(Integer.decode(pick("0xffff", "0x8102", "0x201")));
        filter = random.nextInt(8) > 0 ? filter : filter.withSl(sl());
        filter = random.nextInt(4) > 0 ? filter : filter.withReversible();
        return random.nextBoolean() ? filter : filter.withQosClass(random.nextInt(4));
    }

    Port port() {
        return ports.get(random.nextInt(ports.size()));
    }

    private String rule() {
        Supplier<String> group = () -> "GROUP" + random.nextInt(3);
        return "qos-match-rule\n" + maybe("source: " + several(2, ",", group)) + maybe("destination: " + group.get())
                + maybe("service-id: " + several(3, ",", () -> pick(SERVICES)))
                + maybe("qos-class: " + pick("0", "1-2", "3-1")) + maybe("pkey: " + pick(PKEYS))
                + " qos-level-name: " + pick("a", "B", "c") + "\nend-qos-match-rule\n";
    }

    private String member() {
        return pick(
                "port-guid: " + guids(),
                "port-name: \"" + port().node().description() + "/P1\"",
                "port-name: " + port().node().description() + "/p1",
                "partition: " + pick("red", "blue", "Red"),
                "pkey: " + pick("0x102", "0x8201", "5"),
                "node-type: " + pick("SELF", "switch", "Switch, self", "ROUTER", "CA"));
    }

    private String ulp() {
        return pick(
                pick("sdp", "RDS", "iser", "IPoIB", "ipoib, pkey 0x102"),
                pick("sdp", "rds", "iser") + ", port-num " + pick("5", "4000-5000"),
                "any, service-id " + pick(SERVICES),
                "any ,pkey " + pick(PKEYS),
                pick("srp, target", "any, target", "any, source", "any, source-target") + "-port-guid " + guids());
    }

    private String guids() {
        return several(3, ", ", () -> {
            long guid = port().guid();
            return pick("0x%x", "0x%x-0x%x").formatted(guid, guid + 0x100);
        });
    }

    /** The tests drop the last of them on the way. */
    private int sl() {
        return random.nextInt(10);
    }

    private String maybe(String line) {
        return random.nextInt(3) == 0 ? " " + line + "\n" : "";
    }

    private String several(int most, String joint, Supplier<String> one) {
        return Stream.generate(one).limit(1 + random.nextInt(most)).collect(Collectors.joining(joint));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
