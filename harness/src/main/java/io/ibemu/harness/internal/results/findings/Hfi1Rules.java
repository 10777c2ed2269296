package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.harness.internal.results.FindingKind;

/** When an SDMA engine of hfi1 is a limit, and which parameter helps. */
final class Hfi1Rules {
    private Hfi1Rules() {}

    /**
     * A busy engine is no limit in itself, since it mostly waits for the bus or the link. It is one if it passes a blocked
     * destination's wait on to others, or keeps processes asleep.
     */
    static void engine(Readings engine, HostEvidence host) {
        long sharedPs = engine.get(Metric.SDMA_SHARED);
        long blockedPs = engine.get(Metric.SDMA_PORT_WAIT);
        long asleepPs = engine.get(Metric.SDMA_ASLEEP);
        long resent = engine.get(Metric.SDMA_RESENT_PACKETS);
        long moved = engine.get(Metric.SDMA_MOVED_REQUESTS);
        if (resent > 0 && moved > 0) {
            host.blame(
                    FindingKind.SDMA_ENGINE,
                    engine,
                    resent + " of this engine's " + engine.get(Metric.SDMA_PACKETS)
                            + " packets were repeats, and the selection " + engine.text(Metric.SDMA_SELECTION)
                            + " let " + moved + " eager requests pass earlier ones to the same rank; keep each to its"
                            + " pending engine");
        } else if (host.isNotable(sharedPs)
                && host.isNotable(blockedPs)
                && engine.get(Metric.SDMA_IDLEST_BUSY) < engine.get(Metric.SDMA_BUSY) / 2) {
            host.blame(
                    FindingKind.SDMA_ENGINE,
                    engine,
                    sharedPs,
                    "packets for one destination waited behind another's in this engine " + host.percent(sharedPs)
                            + " of the time, while the port waited for credits " + host.percent(blockedPs)
                            + " of it and other engines had little to do; " + spreading(engine));
        } else if (host.isNotable(asleepPs)) {
            host.blame(
                    FindingKind.SDMA_ENGINE,
                    engine,
                    asleepPs,
                    "processes slept on this engine's full ring " + host.percent(asleepPs)
                            + " of the time; raise hfi1 sdma_descq_cnt from " + engine.get(Metric.SDMA_RING_SIZE)
                            + " so that they can do other work");
        }
    }

    private static String spreading(Readings engine) {
        if (engine.text(Metric.SDMA_SELECTION).equals("context")) {
            return "choose engines by destination, with hosts.sdma.selection = \"dlid\"";
        }
        long ofVl = engine.get(Metric.SDMA_ENGINES_OF_VL);
        long all = engine.get(Metric.SDMA_ENGINES);
        return ofVl < all
                ? "its VL has " + ofVl + " of the " + all + " engines, so lower hfi1 num_vls to the VLs in use"
                : "its destinations collide, so renumber their LIDs or try another hosts.sdma.selection";
    }
}
