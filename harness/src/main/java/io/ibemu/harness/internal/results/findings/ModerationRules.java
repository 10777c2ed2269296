package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.results.FindingKind;
import java.util.List;
import java.util.function.UnaryOperator;

/** When a completion vector takes too many interrupts, or holds them for too long. */
final class ModerationRules {
    /** A wait this long at each interrupt, on both hosts, rivals the rest of a round trip. */
    private static final long NOTABLE_WAIT_PS = 4 * Time.MICROSECOND;

    /** Twice the period at which net_dim starts. */
    private static final long LONG_WAIT_PS = 16 * Time.MICROSECOND;

    /** A core this busy loses nothing by waiting for an interrupt, and gains from taking fewer. */
    private static final double SATURATED = 0.9;

    /** The share of a saturated core from which interrupts are worth moderating. */
    private static final double NOTABLE_OVERHEAD_SHARE = 0.1;

    private ModerationRules() {}

    static void vector(Readings vector, HostEvidence host) {
        long completions = vector.get(Metric.CQ_COMPLETIONS);
        if (completions == 0) {
            return;
        }
        Readings core = host.coreOf(vector);
        long busyPs = core.get(Metric.BUSY);
        if (host.share(busyPs) < SATURATED) {
            if (host.besides(vector, Part.PACKET_ENGINE).noneMatch(engine -> raisesNoMore(engine, host))) {
                tooMuch(vector, Metric.CQ_INTERRUPTS, host, ModerationRules::towardsShorterWaits);
            }
            return;
        }
        host.blame(
                FindingKind.CPU,
                core,
                busyPs,
                "this core was busy " + host.percent(busyPs) + " of the time, and took all " + completions
                        + " completions of its vector; spread the load over more queues and cores (numjobs, queues, hosts.cores)");
        tooLittleForCore(vector, host);
    }

    /**
     * Only the receive CQ counts, since nobody waits for a send to complete while its ring has room. Linux's default holds
     * every lone packet a little, which is no fault unless it adds up.
     */
    static void channel(Readings channel, HostEvidence host) {
        long waitPs = channel.get(Metric.CQ_HELD_IN_VAIN);
        if (host.share(waitPs) >= Findings.COSTLY_SHARE || waitPs > LONG_WAIT_PS * channel.get(Metric.CQ_EVENTS)) {
            tooMuch(channel, Metric.CQ_EVENTS, host, ModerationRules::towardsShorterWaitsOfIpoib);
        }
    }

    private static void tooLittleForCore(Readings vector, HostEvidence host) {
        long overheadPs = vector.get(Metric.CQ_OVERHEAD);
        if (!vector.is(Metric.CQ_CAN_MODERATE) || host.share(overheadPs) < NOTABLE_OVERHEAD_SHARE) {
            return;
        }
        host.blame(
                FindingKind.MODERATION,
                vector,
                overheadPs,
                "a saturated core spent " + host.percent(overheadPs) + " of its time taking "
                        + vector.get(Metric.CQ_INTERRUPTS) + " interrupts for " + vector.get(Metric.CQ_COMPLETIONS)
                        + " completions, " + towardsFewerInterrupts(vector));
    }

    static void adapter(Readings engine, HostEvidence host) {
        if (raisesNoMore(engine, host)) {
            long eventsPs = engine.get(Metric.EVENTS_BUSY);
            host.blame(
                    FindingKind.MODERATION,
                    engine,
                    eventsPs,
                    "this adapter spent " + host.percent(eventsPs) + " of its time raising interrupts, "
                            + towardsFewerInterruptsOfAdapter(engine, host));
        }
    }

    /** The advice for the driver that takes most of the interrupts of the adapter that a part belongs to. */
    static String towardsFewerInterruptsOfAdapter(Readings part, HostEvidence host) {
        List<Readings> vectors = host.besides(part, Part.COMPLETION_VECTOR).toList();
        long ofVectors = vectors.stream()
                .mapToLong(vector -> vector.get(Metric.CQ_INTERRUPTS))
                .sum();
        long ofIpoib = host.besides(part, Part.IPOIB_INTERFACE)
                .mapToLong(net -> net.get(Metric.IPOIB_INTERRUPTS))
                .sum();
        if (ofIpoib > ofVectors) {
            return "for IPoIB; raise hosts.ipoib.rx_usecs and rx_frames, as by 'ethtool -C'";
        }
        return ofVectors > 0 && vectors.get(0).is(Metric.CQ_CAN_MODERATE)
                ? towardsFewerInterrupts(vectors.get(0))
                : "which no setting moderates; use fewer queues, or poll them";
    }

    private static boolean raisesNoMore(Readings engine, HostEvidence host) {
        return host.share(engine.get(Metric.EVENTS_BUSY)) >= SATURATED;
    }

    private static String towardsFewerInterrupts(Readings vector) {
        String policy = vector.text(Metric.CQ_POLICY);
        return "with moderation " + policy + "; "
                + (policy.equals("off")
                        ? "set hosts.cq.moderation to \"rdma_dim\" or, as that may not climb with many queues, to \"fixed\""
                        : "hosts.cq.moderation = \"fixed\" with a larger hosts.cq.count and hosts.cq.period_us gathers more, at a cost in latency under light load");
    }

    private static String towardsShorterWaits(String policy) {
        return policy.equals("fixed")
                ? "lower hosts.cq.period_us, or set hosts.cq.moderation = \"rdma_dim\""
                : "for the lowest latency set hosts.cq.moderation = \"off\"";
    }

    private static String towardsShorterWaitsOfIpoib(String policy) {
        return policy.equals("ethtool")
                ? "lower hosts.ipoib.rx_usecs"
                : "for the lowest latency set hosts.ipoib.rx_usecs = 0, as by 'ethtool -C ib0 adaptive-rx off rx-usecs 0'";
    }

    /** @param adviceFor gives the advice for a policy's name */
    private static void tooMuch(Readings part, Metric counted, HostEvidence host, UnaryOperator<String> adviceFor) {
        long waitPs = part.get(Metric.CQ_HELD_IN_VAIN);
        long interrupts = Math.max(1, part.get(counted));
        if (waitPs < NOTABLE_WAIT_PS * interrupts) {
            return;
        }
        String policy = part.text(Metric.CQ_POLICY);
        host.blame(
                FindingKind.MODERATION,
                part,
                waitPs,
                policy + " moderation held each interrupt for "
                        + Quantities.formatPicos((double) waitPs / (double) interrupts)
                        + " after its last completion had come, " + host.percent(waitPs) + " of the time; "
                        + adviceFor.apply(policy));
    }
}
