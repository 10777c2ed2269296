package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.names.NodeNames;
import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.Share;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The words of findings: the evidence, a semicolon, and what to change. */
final class Wording {
    private static final int NAMED_ALIKE = 3;
    private static final int HEADER_BYTES = Headers.LRH_BYTES + Headers.BTH_BYTES + Headers.CRC_BYTES;

    final SpreadWording spread;

    private final NodeNames names;
    private final Cables cables;

    Wording(NodeNames names, Cables cables) {
        this.cables = cables;
        this.names = names;
        spread = new SpreadWording(names, this, cables);
    }

    /** The link that leaves a port. */
    String name(Port port) {
        return names.name(port) + " -> " + names.name(port.peer());
    }

    /** One end of a link. */
    String end(Port port) {
        return names.name(port);
    }

    /** A link, or the turn that a port's packets for itself take. */
    String name(Link link) {
        return link.isLoop ? end(link.port) + " -> " + end(link.port) : name(link.port);
    }

    String message(LinkTrouble trouble, Link link) {
        String busy = "this " + link.port.rate() + " link was sending " + Share.percent(link.busy) + " of the time";
        return switch (trouble) {
            case LINE_RATE -> busy + ": the sender fills its own link, and only a faster one would carry more";
            case LOOPBACK ->
                "this port was turning its own packets round " + Share.percent(link.busy)
                        + " of the time: loopback runs at the port's rate of " + link.port.rate()
                        + ", and only a faster port would carry more";
            case INCAST ->
                busy + crowd(link)
                        + "; they all end at one port, so spread them over more servers or ports, or put urgent traffic on a VL of its own";
            case CONGESTED -> busy + crowd(link) + "; " + SpreadWording.collision(link);
            case STAND_IN -> busy + waits(link.longestWaitBefore(), "it") + spread.standIn(link);
            case UNEVEN -> spread.uneven(link);
            case SHARED ->
                busy + ", shared with "
                        + Objects.requireNonNull(link.crowd().rival()).name()
                        + "; give them separate ports, or separate SLs with qos TRUE in opensm.conf";
            case SLOW ->
                "this link was sending " + Share.percent(link.busy) + " of the time at only " + Math.round(link.gbps())
                        + " Gb/s, which is less than a host at one end of the flow can do; check its cable, width and speed ("
                        + link.port.rate() + " in the topology)";
            case NARROW ->
                busy
                        + "; it is slower by design than the sender's link, so only a faster one or a second port would carry more";
            case TOO_LONG ->
                busy + " and waited for credits " + Share.percent(link.wait) + "; its buffer of "
                        + Quantities.formatBytes(cables.bufferBytes()) + " is too small for its delay of "
                        + Quantities.formatPicos((double) link.delayPs)
                        + " each way, so raise fabric.vl_buffer (its full rate takes "
                        + Quantities.formatBytes(cables.neededBytes(link)) + ") or shorten " + delayKey(link);
            case STARVED ->
                busy + " and waited for credits " + Share.percent(link.wait)
                        + ", with nothing full beyond it; its buffer does not cover the round trip, so shorten "
                        + delayKey(link) + " or raise fabric.vl_buffer";
            case DEADLOCKED ->
                "this link waited for credits " + Share.percent(link.wait)
                        + " of the time, in a ring of links that wait for each other; use routing_engine updn, ftree or dfsssp, and let traffic take its SLs from PathRecords if the engine picks them";
            case SMALL_MTU ->
                busy + ", but in packets of " + Math.round(link.meanPacketBytes()) + " bytes, so headers took "
                        + Share.percent(headerShare(link))
                        + " of it; raise the MTU of the workload, or of the narrowest port on its way";
        };
    }

    private String delayKey(Link link) {
        return cables.hasOwnDelay(link) ? "the link_delay of its [[fabric.port]]" : "fabric.link_delay";
    }

    private static String crowd(Link link) {
        int spreadFlows = link.crowd().choosers().flows();
        return ", for " + count(link.crowd().boundFlows(), "flow")
                + (spreadFlows > 0 ? " and a part of " + spreadFlows + " more" : "")
                + waits(link.longestWaitBefore(), "it")
                + ControlWording.marks(link.marks);
    }

    static String waits(double longest, String place) {
        return longest >= Link.STALLED
                ? ", and ports before " + place + " waited for credits up to " + Share.percent(longest) + " of the time"
                : "";
    }

    /**
     * The finding of a workload that filled nothing.
     *
     * @param throttledGbps as of {@link Traffic#throttledGbps}
     * @param spreadWait the longest wait for credits of a sender whose flow was spread
     */
    RunFinding delay(
            Workload workload,
            Traffic.Route longest,
            double throttledGbps,
            double spreadWait,
            @Nullable Link link,
            @Nullable Limit resource) {
        double linkBusy = link == null ? 0 : link.busy;
        boolean hostIsBusier = resource != null && resource.share() > linkBusy;
        String evidence = "nothing on its way was full (the busiest link"
                + (longest.first() == null ? "" : " of the least pressed paths") + " was sending "
                + Share.percent(linkBusy)
                + " of the time"
                + (resource != null && hostIsBusier
                        ? ", and " + resource.kind() + " at " + resource.where() + " was busy "
                                + Share.percent(resource.share())
                        : "")
                + "), so the time goes in "
                + (longest.links().isEmpty()
                        ? "the host itself"
                        : "crossing the hosts and " + count(longest.way().exits.length, "link"));
        boolean isThrottled = throttledGbps > 0 && link != null && link.busy * link.gbps() >= Link.FULL * throttledGbps;
        String advice = isThrottled
                ? "; the QoS policy or a rule of opensm.path_rules gives its path a static rate of "
                        + Quantities.formatExactly(throttledGbps)
                        + " Gb/s, which holds back each connection that follows its PathRecord"
                : whyNothingIsFull(workload, spreadWait);
        return new RunFinding(
                FindingKind.DELAY,
                names.name(longest.flow().from()) + " -> "
                        + names.name(longest.flow().to()),
                evidence + advice,
                RunFinding.Severity.INFO,
                rounded(resource != null && hostIsBusier ? resource.share() : linkBusy),
                List.of(workload.name()));
    }

    private static String whyNothingIsFull(Workload workload, double spreadWait) {
        if (spreadWait >= Link.STALLED) {
            return "; yet senders waited for credits up to " + Share.percent(spreadWait)
                    + " of the time, so links were full by turns, as when flows meet at one host after another";
        }
        int rows = workload.separableRows();
        if (rows > 1) {
            return "; that is the mean of " + rows + " rows, so run one alone to see its own limit";
        }
        if (workload.measuresLatency()) {
            return "";
        }
        return workload.isPaced()
                ? "; the workload has a rate limit of its own"
                : "; the workload keeps too little in flight, or ends too soon, to fill anything";
    }

    static double headerShare(Link link) {
        return HEADER_BYTES / link.meanPacketBytes();
    }

    /** A last line that names the places after the first. */
    static <T> String alike(List<T> worstFirst, Function<T, String> name) {
        int others = worstFirst.size() - 1;
        List<String> named = others == 0
                ? List.of()
                : worstFirst.stream()
                        .map(name)
                        .distinct()
                        .skip(1)
                        .limit(NAMED_ALIKE)
                        .toList();
        return named.isEmpty()
                ? ""
                : "\nlikewise at " + String.join(", ", named)
                        + (others > named.size() ? " and " + (others - named.size()) + " more" : "");
    }

    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    static double rounded(double share) {
        return Math.round(share * 1000) / 1000.0;
    }
}
