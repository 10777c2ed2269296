package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.module.Revisions;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.Share;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one host's parts report, over the time for which it has had work, and the limits found in that so far. */
final class HostEvidence {
    private static final double NOTABLE_SHARE = 0.5;

    final Revisions revisions;
    private final long elapsedPs;
    private final List<Readings> parts = new ArrayList<>();

    /** Made for the first limit, since most hosts have none. */
    private @Nullable Map<List<Object>, Limit> byPlace;

    private HostEvidence(Revisions revisions, long elapsedPs) {
        this.revisions = revisions;
        this.elapsedPs = elapsedPs;
    }

    /** Puts each part of a host to the rule for its kind. */
    static List<Limit> judge(Instrumented host, Revisions revisions, long elapsedPs) {
        if (Share.of(host.longestBusyPs(), elapsedPs) < NOTABLE_SHARE && elapsedPs > 0) {
            return List.of();
        }
        HostEvidence evidence = new HostEvidence(revisions, elapsedPs);
        host.counters(evidence.parts::add);
        for (int i = 0; i < evidence.parts.size(); i++) {
            evidence.judge(evidence.parts.get(i));
        }
        return evidence.byPlace == null ? List.of() : new ArrayList<>(evidence.byPlace.values());
    }

    double share(long partPs) {
        return Share.of(partPs, elapsedPs);
    }

    String percent(long partPs) {
        return Share.percent(partPs, elapsedPs);
    }

    boolean isNotable(long partPs) {
        return share(partPs) >= NOTABLE_SHARE;
    }

    /** The core that a part runs on. */
    Readings coreOf(Readings part) {
        return find(Part.CORE, core -> core.get(Metric.CORE) == part.get(Metric.CORE));
    }

    /** The interface that a channel or some sockets belong to. */
    Readings interfaceOf(Readings part) {
        return find(Part.IPOIB_INTERFACE, net -> net.where().equals(part.where()));
    }

    /** The share of the time for which the busiest core of an interface's channels and sockets was at work. */
    double busiestShareOf(Readings net) {
        return share(parts.stream()
                .filter(part -> part.part() == Part.IPOIB_CHANNEL || part.part() == Part.SOCKETS)
                .filter(part -> part.where().equals(net.where()))
                .mapToLong(part -> coreOf(part).get(Metric.BUSY))
                .max()
                .orElse(0));
    }

    /** The most that any part of a kind reports, or 0 if the host has none. */
    long most(Part kind, Metric metric) {
        return parts.stream()
                .filter(part -> part.part() == kind)
                .mapToLong(part -> part.get(metric))
                .max()
                .orElse(0);
    }

    /** The parts of one kind on the adapter that another part belongs to. */
    Stream<Readings> besides(Readings part, Part kind) {
        return parts.stream().filter(other -> other.part() == kind && other.adapter() == part.adapter());
    }

    /** The later word on a place holds: a driver reports after the cores, and knows better what kept its own busy. */
    void blame(FindingKind kind, Readings place, long partPs, String message) {
        keep(kind, place, share(partPs), message);
    }

    /** Blames a place for all of the time. */
    void blame(FindingKind kind, Readings place, String message) {
        keep(kind, place, 1, message);
    }

    /** The key is a list, since the first call of a record's own hashCode adds 7 ms to a run. */
    private void keep(FindingKind kind, Readings place, double share, String message) {
        if (byPlace == null) {
            byPlace = new LinkedHashMap<>();
        }
        byPlace.put(List.of(kind, place.where()), new Limit(kind, place, share, message));
    }

    private void judge(Readings part) {
        switch (part.part()) {
            case CORE -> HardwareRules.core(part, this);
            case PCIE -> HardwareRules.pcie(part, this);
            case PACKET_ENGINE -> {
                HardwareRules.packetEngine(part, this);
                ModerationRules.adapter(part, this);
            }
            case DISK -> HardwareRules.disk(part, this);
            case COMPLETION_VECTOR -> ModerationRules.vector(part, this);
            case IPOIB_INTERFACE -> IpoibRules.netDevice(part, this);
            case IPOIB_CHANNEL -> {
                IpoibRules.channel(part, this);
                ModerationRules.channel(part, this);
            }
            case SOCKETS -> IpoibRules.sockets(part, this);
            case SDMA_ENGINE -> Hfi1Rules.engine(part, this);
            // PioStalls judges these, row by row.
            case KERNEL_SEND_CONTEXT, USER_SEND_CONTEXT -> {}
            case TRANSPORT, CQ, IP_STACK, RECEIVE_CONTEXT, IOMMU -> {}
        }
    }

    private Readings find(Part kind, Predicate<Readings> test) {
        return parts.stream()
                .filter(part -> part.part() == kind && test.test(part))
                .findFirst()
                .orElseThrow();
    }
}
