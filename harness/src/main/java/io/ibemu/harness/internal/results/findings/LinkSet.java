package io.ibemu.harness.internal.results.findings;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Links between switches of which a spread flow must take one, and which were all pressed. */
final class LinkSet {
    /** In order of their ports, or of those at their far ends if only these are on one switch. */
    final List<Link> links;

    /** Their mean share of the time spent sending. */
    final double busy;

    private final Junction first;

    private LinkSet(Junction first, Set<Link> members) {
        this.first = first;
        links = new ArrayList<>(members);
        boolean byFarEnd = entersOneSwitch() && !leavesOneSwitch();
        links.sort(Comparator.comparingInt(link -> (byFarEnd ? link.port.peer() : link.port).index()));
        double sum = 0;
        for (Link link : links) {
            sum += link.busy;
        }
        busy = sum / links.size();
    }

    /**
     * On each path, the ports of the first switch at which all were sending for a given share of the time without waiting
     * or, failing that, the last link that had so much pressure. Null if a path had none, or if all were down.
     */
    static @Nullable LinkSet across(Junction first, double level) {
        if (first.bottleneck() < level || first.bottleneck() >= Junction.BROKEN) {
            return null;
        }
        Set<Link> members = new LinkedHashSet<>();
        collect(first, level, members);
        return new LinkSet(first, members);
    }

    /** Whether the flows that share it, at a sender's rate, would need more than it has. If not, more links cannot help. */
    boolean isTooNarrowFor(double senderGbps) {
        int flows = links.stream().mapToInt(link -> link.crowd().flows()).min().orElse(0);
        return flows * senderGbps
                > (1 + Link.TIE) * links.stream().mapToDouble(Link::gbps).sum();
    }

    boolean leavesOneSwitch() {
        return links.stream()
                .allMatch(link -> link.port.node().equals(links.get(0).port.node()));
    }

    boolean entersOneSwitch() {
        return links.stream()
                .allMatch(link ->
                        link.port.peer().node().equals(links.get(0).port.peer().node()));
    }

    /** The links that were down, and would have led past the set. */
    List<Link> lost() {
        Set<Link> lost = new LinkedHashSet<>();
        findLost(first.traffic.beforeFaults(first).fork, new HashMap<>(), lost, new Object());
        return List.copyOf(lost);
    }

    private static void collect(Junction junction, double level, Set<Link> members) {
        if (!junction.fork.isNewTo(members)) {
            return;
        }
        boolean isFull = isFull(junction, level);
        for (Fork.Branch branch : junction.fork.branches) {
            Link link = junction.traffic.link(branch.exit());
            Junction next = junction.traffic.junction(branch.to());
            if (link.wasDown || next.bottleneck() >= Junction.BROKEN) {
                continue;
            }
            if (isFull || next.bottleneck() < level) {
                members.add(link);
            } else {
                collect(next, level, members);
            }
        }
    }

    private static boolean isFull(Junction junction, double level) {
        for (Fork.Branch branch : junction.fork.branches) {
            Link link = junction.traffic.link(branch.exit());
            if (!link.wasDown && (link.busy < level || link.isStalled())) {
                return false;
            }
        }
        return true;
    }

    private void findLost(Fork fork, Map<Fork, Boolean> leadsPast, Set<Link> lost, Object walk) {
        if (!fork.isNewTo(walk)) {
            return;
        }
        for (Fork.Branch branch : fork.branches) {
            Link link = first.traffic.link(branch.exit());
            if (links.contains(link) || !leadsPast(branch.to(), leadsPast)) {
                continue;
            }
            // Of a dead switch's two links, the one beside the set is named.
            if (link.wasDown && (leavesOneSwitch() || !isDead(branch.to()))) {
                lost.add(link);
            } else {
                findLost(branch.to(), leadsPast, lost, walk);
            }
        }
    }

    private boolean isDead(Fork fork) {
        return !fork.branches.isEmpty()
                && fork.branches.stream().allMatch(branch -> first.traffic.link(branch.exit()).wasDown);
    }

    private boolean leadsPast(Fork fork, Map<Fork, Boolean> known) {
        Boolean leads = known.get(fork);
        if (leads == null) {
            leads = fork.isTarget()
                    || fork.branches.stream()
                            .anyMatch(branch -> !links.contains(first.traffic.link(branch.exit()))
                                    && leadsPast(branch.to(), known));
            known.put(fork, leads);
        }
        return leads;
    }
}
