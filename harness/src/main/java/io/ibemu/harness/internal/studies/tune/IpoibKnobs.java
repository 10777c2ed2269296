package io.ibemu.harness.internal.studies.tune;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunResult;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** IPoIB's knobs. Each is offered only to a run that has the driver on which it acts. */
final class IpoibKnobs {
    private static final Set<FindingKind> RECEIVES = Set.of(FindingKind.RECV_RING);
    private static final Set<FindingKind> SENDS = Set.of(FindingKind.SEND_RING);
    private static final Set<FindingKind> PACKETS = Set.of(FindingKind.CPU, FindingKind.MTU, FindingKind.RECV_RING);
    private static final String MODE = "hosts.ipoib.mode";
    private static final String MTU = "hosts.ipoib.mtu";

    private static final Predicate<RunResult> HAS_ENHANCED = Knobs.counts(Metric.IPOIB_ENHANCED_PACKETS);
    private static final Predicate<RunResult> HAS_FALLBACK = Knobs.counts(Metric.IPOIB_FALLBACK_PACKETS);
    private static final Predicate<RunResult> HAS_LEGACY =
            result -> !where(result, Metric.IPOIB_ENHANCED_PACKETS).containsAll(where(result, Metric.IPOIB_INTERRUPTS));

    private IpoibKnobs() {}

    static List<Knob> of(Revision revision, Scenario scenario) {
        return switch (revision) {
            case BEFORE -> List.of();
            case PATCH ->
                List.of(
                        knob(RECEIVES, HAS_LEGACY, Knobs.module("ib_ipoib", "recvq_size", 256, 512, 1024, 2048, 4096)),
                        knob(SENDS, HAS_LEGACY, Knobs.module("ib_ipoib", "sendq_size", 128, 512, 2048)));
            case CURRENT -> current(setsOffloads(scenario));
        };
    }

    /** A change is for all hosts, so one adapter with Enhanced IPoIB rules connected mode out. */
    private static List<Knob> current(boolean setsOffloads) {
        Change connected = Change.command(
                MODE, "connected", "echo connected > /sys/class/net/ib0/mode", "ip link set ib0 mtu 65520");
        Change datagram = Change.command(MODE, "datagram", "echo datagram > /sys/class/net/ib0/mode");
        Change enhanced = Change.module("ib_ipoib", "ipoib_enhanced", 1).and(MODE, "datagram");
        return List.of(
                knob(RECEIVES, HAS_LEGACY, Knobs.module("ib_ipoib", "recv_queue_size", 512, 1024, 2048, 4096, 8192)),
                knob(SENDS, HAS_LEGACY, Knobs.module("ib_ipoib", "send_queue_size", 256, 1024, 4096)),
                knob(RECEIVES, HAS_ENHANCED, ring("rx", 1024, 2048, 4096, 8192)),
                knob(SENDS, HAS_ENHANCED, ring("tx", 2048, 8192)),
                knob(
                        PACKETS,
                        HAS_LEGACY.and(HAS_ENHANCED.or(HAS_FALLBACK).negate()),
                        Stream.of(connected.and(MTU, ""), datagram.and(MTU, ""))),
                knob(PACKETS, HAS_FALLBACK, Stream.of(enhanced.and(MTU, ""))),
                knob(PACKETS, HAS_LEGACY.or(HAS_ENHANCED).and(result -> setsOffloads), Stream.of(allOffloads())),
                knob(Knobs.INTERRUPTS, HAS_LEGACY.and(HAS_ENHANCED.negate()), coalescing("")),
                knob(Knobs.INTERRUPTS, HAS_ENHANCED, coalescing("adaptive-rx off ")));
    }

    private static Knob knob(Set<FindingKind> kinds, Predicate<RunResult> inUse, Stream<Change> positions) {
        return new Knob(kinds, inUse, positions.toList());
    }

    private static Stream<Change> ring(String side, Integer... sizes) {
        return Stream.of(sizes)
                .map(size ->
                        Change.command("hosts.ipoib." + side + "_ring", size, "ethtool -G ib0 " + side + " " + size));
    }

    /** They are all on, unless the scenario has one of their keys. */
    private static boolean setsOffloads(Scenario scenario) {
        return !allOffloads()
                .and("hosts.ipoib.gro", "")
                .apply(scenario)
                .toToml()
                .equals(scenario.toToml());
    }

    private static Change allOffloads() {
        return Change.command("hosts.ipoib.gro", "on", "ethtool -K ib0 rx on tx on tso on gro on")
                .and("hosts.ipoib.tso", "")
                .and("hosts.ipoib.rx_checksum", "")
                .and("hosts.ipoib.tx_checksum", "");
    }

    private static Stream<Change> coalescing(String first) {
        return Stream.of(0, 16, 64)
                .map(each -> Change.command(
                                "hosts.ipoib.rx_frames",
                                each,
                                "ethtool -C ib0 " + first + "rx-frames " + each + " rx-usecs " + each)
                        .and("hosts.ipoib.rx_usecs", each));
    }

    private static Set<String> where(RunResult result, Metric metric) {
        return result.counters().stream()
                .filter(counter -> counter.is(metric))
                .map(RunResult.Counter::where)
                .collect(Collectors.toSet());
    }
}
