package io.ibemu.opensm.internal.check;

import io.ibemu.core.subnet.Join;
import io.ibemu.core.topology.Port;
import io.ibemu.opensm.BroadcastGroup;
import io.ibemu.opensm.SubnetManager;
import io.ibemu.opensm.kapi.survey.Finding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Who is left out: of the routes, or of an IPoIB group. */
final class Connectivity {
    private static final int FULL_MEMBER = 0x8000;

    private Connectivity() {}

    static List<Finding> unreachable(RouteSurvey routes, SubnetManager sm, Wording words) {
        List<Gaps.Gap> gaps = routes.gaps();
        if (gaps.isEmpty()) {
            return List.of();
        }
        Gaps.Gap first = gaps.get(0);
        long ports = routes.hostPorts().size();
        String examples = words.list(
                gaps,
                gap -> "from " + words.node(gap.from()) + " to " + words.port(gap.destination()) + ": "
                        + words.node(gap.lostAt()) + " " + gap.cause());
        return List.of(new Finding(
                Finding.Kind.UNREACHABLE,
                words.node(first.from()) + " to " + words.port(first.destination()),
                routes.unreachablePairs() + " of " + ports * (ports - 1)
                        + " pairs of host ports are cabled together but have no path under " + sm.engine() + ":"
                        + examples + "Check the engine's roots or tables, and the SL-to-VL map."));
    }

    /** One finding for each reason. A port that is outside a partition is so on purpose. */
    static List<Finding> refusedJoins(List<Port> hostPorts, SubnetManager sm, Wording words) {
        List<Finding> findings = new ArrayList<>();
        for (BroadcastGroup group : sm.broadcastGroups()) {
            Map<String, List<Port>> byReason = new LinkedHashMap<>();
            for (Port port : hostPorts) {
                List<Integer> pkeys = sm.pkeys(port);
                if (!pkeys.contains(group.pkey()) && !pkeys.contains(group.pkey() & ~FULL_MEMBER)) {
                    continue;
                }
                if (sm.joinBroadcast(port, group.pkey()) instanceof Join.Refused refused) {
                    byReason.computeIfAbsent(refused.reason(), reason -> new ArrayList<>())
                            .add(port);
                }
                sm.leave(port, group.mlid());
            }
            byReason.forEach((reason, ports) -> findings.add(new Finding(
                    Finding.Kind.IPOIB_JOIN,
                    Wording.where(ports, words::port),
                    Wording.count(ports.size(), "port", "ports") + " cannot join the IPoIB group of partition "
                            + group.partition() + ":" + words.list(ports, words::port) + "Cause: " + reason + ".")));
        }
        return findings;
    }
}
