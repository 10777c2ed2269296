package io.ibemu.opensm.internal.policy;

import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Service;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Port;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** What the lines of {@code qos-ulps} are short for. None of them can tell which protocol is really asking. */
final class UlpRules {
    private static final int LAST_PORT = 0xFFFF;
    private static final long SDP_SERVICES = 0x1_0000;
    private static final long TCP_SERVICES = Service.ofTcp(0).id();
    private static final int RDS_PORT = 18_634;
    private static final int ISER_PORT = 3260;

    private UlpRules() {}

    static Rule of(Field line, Members members) throws Rejection {
        Level level = Level.of(line.lastNumber(0, PortQos.SLS - 1, "give an SL from 0 to 15"));
        return switch (line.keyword()) {
            case "default:" -> Rule.always(level);
            case "sdp:" -> byService(Ranges.of(0, LAST_PORT).plus(SDP_SERVICES), level);
            case "rds:" -> byService(Ranges.of(RDS_PORT, RDS_PORT).plus(TCP_SERVICES), level);
            case "iser:" -> byService(Ranges.of(ISER_PORT, ISER_PORT).plus(TCP_SERVICES), level);
            case "sdp,port-num" -> byService(ports(line).plus(SDP_SERVICES), level);
            case "rds,port-num", "iser,port-num" -> byService(ports(line).plus(TCP_SERVICES), level);
            case "any,service-id" -> byService(line.ranges(), level);
            case "any,pkey" -> byPkey(line.ranges().asPkeys(), level);
            case "ipoib:", "ipoib,pkey" -> {
                Ranges given = line.keyword().endsWith(":")
                        ? Ranges.of(Subnet.DEFAULT_PKEY, Subnet.DEFAULT_PKEY)
                        : line.ranges();
                members.requireIpoib(given.asPkeys(), line.origin());
                yield byPkey(given.asPkeys(), level);
            }
            default -> byGuid(line.keyword(), members.guids(line), level);
        };
    }

    private static Ranges ports(Field line) throws Rejection {
        if (!line.ranges().isAtMost(LAST_PORT)) {
            throw new Rejection(line.origin(), "a port is out of range; give up to " + LAST_PORT);
        }
        return line.ranges();
    }

    private static Rule byService(Ranges ids, Level level) {
        return new Rule(List.of(), List.of(), ids, Ranges.NONE, Ranges.NONE, level);
    }

    private static Rule byPkey(Ranges pkeys, Level level) {
        return new Rule(List.of(), List.of(), Ranges.NONE, Ranges.NONE, pkeys, level);
    }

    /** {@code source-target-port-guid} needs both ends among its GUIDs, though OpenSM's manual says either. */
    private static Rule byGuid(String keyword, Set<Long> guids, Level level) {
        List<Predicate<Port>> group = List.of(port -> guids.contains(port.guid()));
        return new Rule(
                keyword.contains("source") ? group : List.of(),
                keyword.contains("target") ? group : List.of(),
                Ranges.NONE,
                Ranges.NONE,
                Ranges.NONE,
                level);
    }
}
