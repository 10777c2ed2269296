package io.ibemu.opensm.internal.check;

import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.kapi.survey.Finding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds links that run slower than they could. A topology file does not say what a port supports, and one chip is sold
 * at several speeds, so the best evidence is how the same devices run elsewhere in the fabric.
 */
final class DegradedLinks {
    private static final Comparator<LinkRate> BY_SPEED = Comparator.comparingDouble(LinkRate::dataBitsPerSecond);
    private static final int FULL_WIDTH = 4;

    /** A rate is usual for a set of links if one in this many reaches it. */
    private static final int USUAL_SHARE = 4;

    /** Cheaper models and older cables run a chip below its top rate, but not at what one of its lanes could carry. */
    private static final double ONE_LANE_SHARE = 1.0 / FULL_WIDTH;

    private record Shortfall(LinkRate actual, LinkRate possible, String evidence) {
        double ratio() {
            return actual.dataBitsPerSecond() / possible.dataBitsPerSecond();
        }
    }

    private final List<Port> links;
    private final Map<List<Integer>, LinkRate> usualByPair = new HashMap<>();
    private final Map<Integer, LinkRate> usualByType = new HashMap<>();

    DegradedLinks(Topology topology) {
        links = topology.links();
        Map<List<Integer>, List<LinkRate>> byPair = new HashMap<>();
        Map<Integer, List<LinkRate>> byType = new HashMap<>();
        for (Port link : links) {
            byPair.computeIfAbsent(types(link), pair -> new ArrayList<>()).add(link.rate());
            for (int type : types(link)) {
                byType.computeIfAbsent(type, key -> new ArrayList<>()).add(link.rate());
            }
        }
        byPair.forEach((pair, rates) -> usualByPair.put(pair, usual(rates)));
        byType.forEach((type, rates) -> usualByType.put(type, usual(rates)));
    }

    /** One finding for each kind of shortfall, the worst first. */
    List<Finding> findings(Wording words) {
        Map<Shortfall, List<Port>> groups = new LinkedHashMap<>();
        for (Port link : links) {
            shortfall(link)
                    .ifPresent(found -> groups.computeIfAbsent(found, key -> new ArrayList<>())
                            .add(link));
        }
        return groups.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Comparator.comparingDouble(Shortfall::ratio)))
                .map(group -> finding(group.getKey(), group.getValue(), words))
                .toList();
    }

    private static Finding finding(Shortfall shortfall, List<Port> slow, Wording words) {
        return new Finding(
                Finding.Kind.DEGRADED_LINK,
                Wording.where(slow, words::link),
                Wording.count(slow.size(), "link runs", "links run") + " at " + shortfall.actual() + ", where "
                        + shortfall.evidence() + " " + shortfall.possible() + ":" + words.list(slow, words::link)
                        + "Reseat or replace the cable, and see what ibportstate shows as enabled at both ends.");
    }

    private Optional<Shortfall> shortfall(Port link) {
        LinkRate actual = link.rate();
        LinkRate ofEnds = types(link).stream()
                .map(type -> usualByType.getOrDefault(type, actual))
                .min(BY_SPEED)
                .orElseThrow();
        LinkRate ofPeers = Collections.max(List.of(usualByPair.getOrDefault(types(link), actual), ofEnds), BY_SPEED);
        if (BY_SPEED.compare(actual, ofPeers) < 0) {
            return Optional.of(new Shortfall(actual, ofPeers, "other links of such devices run at"));
        }
        Optional<LinkRate> ofChips = topRate(link.node())
                .flatMap(near -> topRate(link.peer().node()).map(far -> Collections.min(List.of(near, far), BY_SPEED)))
                .filter(top -> actual.dataBitsPerSecond() <= ONE_LANE_SHARE * top.dataBitsPerSecond());
        return ofChips.or(() ->
                        Optional.of(new LinkRate(FULL_WIDTH, actual.speed())).filter(full -> actual.width() == 1))
                .map(possible -> new Shortfall(actual, possible, "both ends allow"));
    }

    private static Optional<LinkRate> topRate(Node node) {
        return DeviceIds.model(node.info().deviceId()).map(model -> new LinkRate(FULL_WIDTH, model.topSpeed()));
    }

    private static LinkRate usual(List<LinkRate> rates) {
        rates.sort(BY_SPEED.reversed());
        return rates.get((rates.size() - 1) / USUAL_SHARE);
    }

    private static List<Integer> types(Port link) {
        int near = type(link.node());
        int far = type(link.peer().node());
        return List.of(Math.min(near, far), Math.max(near, far));
    }

    /** The device id. Without one, all adapters count as alike, and each switch as unlike any other. */
    private static int type(Node node) {
        int deviceId = node.info().deviceId();
        return deviceId == 0 && node.isSwitch() ? -1 - node.index() : deviceId;
    }
}
