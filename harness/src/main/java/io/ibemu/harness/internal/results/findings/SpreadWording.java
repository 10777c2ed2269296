package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.names.NodeNames;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.Share;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The words of findings about links between switches, among which flows may be spread. */
final class SpreadWording {
    private static final int LISTED_SHARES = 16;
    private static final int LISTED_FLAWS = 3;
    private static final String MORE_ROOM = "place the hosts closer together, or add links between these switches";

    private final NodeNames names;
    private final Wording wording;
    private final Cables cables;

    SpreadWording(NodeNames names, Wording wording, Cables cables) {
        this.names = names;
        this.wording = wording;
        this.cables = cables;
    }

    /** As {@code leaf3[9-16] -> 8 switches}. */
    String name(LinkSet set) {
        List<Port> near = set.links.stream().map(link -> link.port).toList();
        List<Port> far = near.stream().map(Port::peer).toList();
        long nearSwitches = switches(near);
        long farSwitches = switches(far);
        String from = nearSwitches == 1
                ? ports(near)
                : farSwitches == 1
                        ? nearSwitches + " switches"
                        : names.name(near.get(0).node()) + " and " + Wording.count(nearSwitches - 1, "other");
        return from + " -> " + (farSwitches == 1 ? ports(far) : farSwitches + " switches");
    }

    String message(LinkSet set) {
        int count = set.links.size();
        DoubleSummaryStatistics busy =
                set.links.stream().mapToDouble(link -> link.busy).summaryStatistics();
        double wait =
                set.links.stream().mapToDouble(Link::longestWaitBefore).max().orElse(0);
        String evidence = (count == 1
                        ? "switches have no other way for some flows than this link, which was sending "
                        : "switches have no other way for some flows than these " + count
                                + " links, which were sending ")
                + range(Share.percent(busy.getMin()), Share.percent(busy.getMax())) + " of the time"
                + Wording.waits(wait, count == 1 ? "it" : "them")
                + ControlWording.marks(
                        set.links.stream().mapToLong(link -> link.marks).sum());
        return evidence + "; " + advice(set) + (count == 1 ? "" : shares(set));
    }

    List<RunFinding.Member> members(LinkSet set) {
        long bytes = set.links.stream().mapToLong(link -> link.bytes).sum();
        return set.links.stream()
                .map(link -> new RunFinding.Member(
                        wording.name(link),
                        Wording.rounded(Share.of(link.bytes, bytes)),
                        Wording.rounded(link.busy),
                        Wording.rounded(link.wait)))
                .toList();
    }

    /** What to do about flows that collide on a link, and why they were not spread. */
    static String collision(Link link) {
        Set<Carriages.Cause> causes = link.traffic.causesAt(link.port);
        boolean collide = link.crowd().boundFlows() > 1;
        String usual = (collide ? "spread the routes (routing_engine, or lmc), " : "") + MORE_ROOM;
        String whyNot = causes.stream()
                .map(SpreadWording::whyNot)
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining(", and "));
        if (!whyNot.isEmpty()) {
            return "adaptive routing left " + (collide ? "them" : "that flow") + " on one path, since " + whyNot + "; "
                    + (causes.contains(Carriages.Cause.MASKED_SL) || causes.contains(Carriages.Cause.SPREADING_OFF)
                            ? "change that in opensm.conf, " + MORE_ROOM
                            : usual);
        }
        return causes.contains(Carriages.Cause.STATIC_ENGINE)
                ? "spread the routes (these adapters let routing_engine ar_updn, or dfp on a Dragonfly+, spread RDMA data"
                        + " packet by packet), " + MORE_ROOM
                : usual;
    }

    String standIn(Link link) {
        Link dead = Objects.requireNonNull(link.crowd().choosers().replaced());
        return "; " + wording.name(dead) + " " + flaw(dead)
                + ", and until a sweep each of its flows that is not spread moves whole onto one other link; mend that one";
    }

    /** For a link that held spread flows up although they had other ways. */
    String uneven(Link link) {
        boolean isSlow = cables.isSlow(link);
        return "this link was sending " + Share.percent(link.busy) + " of the time"
                + (isSlow ? " at only " + Math.round(link.gbps()) + " Gb/s" : "")
                + Wording.waits(link.longestWaitBefore(), "it")
                + "; its flows are spread and had other ways with room, but switches kept choosing this one, so "
                + (isSlow
                        ? "check its cable, width and speed, or take it down until it is mended"
                        : "try another port_choice or other constants for it, or add links beside it");
    }

    /**
     * For links that were down or slow, and limited nothing.
     *
     * @param wait the longest of the senders whose flows were spread
     */
    RunFinding avoided(List<Link> links, double wait) {
        Link first = links.get(0);
        return new RunFinding(
                FindingKind.LINK,
                wording.name(first),
                "this link " + flaw(first)
                        + "; switches steered flows round it, and their senders waited for credits at most "
                        + Share.percent(wait) + " of the time" + Wording.alike(links, wording::name),
                RunFinding.Severity.INFO,
                0,
                List.of());
    }

    private String advice(LinkSet set) {
        List<Link> flawed = new ArrayList<>(set.lost());
        double wholeGbps = flawed.stream().mapToDouble(SpreadWording::cableGbps).sum();
        double lostGbps =
                flawed.stream().mapToDouble(link -> link.down * cableGbps(link)).sum();
        double bestGbps =
                set.links.stream().mapToDouble(SpreadWording::cableGbps).max().orElse(0);
        for (Link link : set.links) {
            boolean isSlow = cables.isSlow(link);
            wholeGbps += isSlow ? bestGbps : cableGbps(link);
            if (isSlow) {
                flawed.add(link);
                lostGbps += bestGbps - link.gbps();
            }
        }
        if (flawed.isEmpty()) {
            return MORE_ROOM;
        }
        return flawed.stream()
                        .limit(LISTED_FLAWS)
                        .map(link -> wording.name(link) + " " + flaw(link))
                        .collect(Collectors.joining(", "))
                + (flawed.size() > LISTED_FLAWS ? ", as with " + (flawed.size() - LISTED_FLAWS) + " more" : "")
                + ", which cost them " + Share.percent(lostGbps / wholeGbps) + " of their capacity; mend that, "
                + MORE_ROOM;
    }

    private static String flaw(Link link) {
        return link.wasDown
                ? "was down " + Share.percent(link.down) + " of the time"
                : "ran at only " + Math.round(link.gbps()) + " Gb/s";
    }

    private static String whyNot(Carriages.Cause cause) {
        return switch (cause) {
            case STATIC_ENGINE, STATIC_ANYWAY -> "";
            case SPREADING_OFF -> "ar_mode, ar_sl_mask or ar_transport_mask turns spreading off";
            case OLD_ADAPTER -> "an adapter at one end takes no packets out of order (adapter.reorder_packets)";
            case MASKED_SL -> "ar_sl_mask leaves their SL out";
            case IN_ORDER -> "only the data of RC writes and reads may be reordered, and not sends or datagrams";
        };
    }

    /** Each is listed where the set's name tells which port it belongs to. */
    private String shares(LinkSet set) {
        List<RunFinding.Member> members = members(set);
        Comparator<RunFinding.Member> byShare = Comparator.comparingDouble(RunFinding.Member::share);
        return "\ntheir shares of the data were "
                + (members.size() > LISTED_SHARES || !(set.leavesOneSwitch() || set.entersOneSwitch())
                        ? range(
                                Collections.min(members, byShare).percent(),
                                Collections.max(members, byShare).percent())
                        : members.stream().map(RunFinding.Member::percent).collect(Collectors.joining(", ")));
    }

    private static String range(String least, String most) {
        return least.equals(most) ? least : least + " to " + most;
    }

    private static double cableGbps(Link link) {
        return link.port.rate().dataBitsPerSecond() / 1e9;
    }

    private static long switches(List<Port> ports) {
        return ports.stream().mapToInt(port -> port.node().index()).distinct().count();
    }

    /** Ports of one switch, as {@code leaf3[9-12,14]}. */
    private String ports(List<Port> ports) {
        int[] numbers = ports.stream().mapToInt(Port::number).sorted().toArray();
        StringJoiner list = new StringJoiner(",", names.name(ports.get(0).node()) + "[", "]");
        int start = 0;
        for (int i = 0; i < numbers.length; i++) {
            if (i + 1 == numbers.length || numbers[i + 1] != numbers[i] + 1) {
                list.add(i == start ? Integer.toString(numbers[i]) : numbers[start] + "-" + numbers[i]);
                start = i + 1;
            }
        }
        return list.toString();
    }
}
