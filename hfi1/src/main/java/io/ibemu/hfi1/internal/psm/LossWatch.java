package io.ibemu.hfi1.internal.psm;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.hfi1.kapi.psm.PsmClient;
import java.util.ArrayDeque;
import java.util.function.Consumer;

/** Finds the losses that no later packet reveals, by probing each flow whose oldest burst is overdue. */
final class LossWatch {
    /** PSM2's default {@code PSM2_ERRCHK_TIMEOUT}. An SDMA request gets the first for each of its packets. */
    private static final long TIMEOUT_PS = 160 * Time.MILLISECOND;

    private static final long LONGEST_RETRY_PS = 640 * Time.MILLISECOND;

    /** So that a dead peer costs little, probes are at least this part of its silence apart. PSM2's never slow down. */
    private static final int PROBES_PER_SILENCE = 32;

    /** Flows that fall due within so long share a check. */
    private static final long GRAIN_PS = Time.MILLISECOND;

    private final PsmClient client;
    private final EventLoop loop;
    private final Consumer<Flow> probe;
    private final Timer timer;
    private final ArrayDeque<Flow> flows = new ArrayDeque<>(0);
    private long checkAtPs = Long.MAX_VALUE;

    LossWatch(PsmClient client, EventLoop loop, Consumer<Flow> probe) {
        this.client = client;
        this.loop = loop;
        this.probe = probe;
        timer = new Timer(loop, this::check);
    }

    /** So many packets of a flow's unsent burst go out together. */
    void sending(Flow flow, int packets) {
        Burst burst = flow.unsent();
        burst.sentAtPs = loop.nowPs();
        burst.dueAtPs = burst.sentAtPs + packets * TIMEOUT_PS;
        if (!flow.watched) {
            flow.watched = true;
            flows.add(flow);
        }
        checkBy(burst.dueAtPs);
    }

    /** An answer may have left a later burst as the oldest, which is due sooner. */
    void answered(Flow flow) {
        if (flow.awaitsAck()) {
            checkBy(flow.oldest().dueAtPs);
        }
    }

    private void check() {
        checkAtPs = Long.MAX_VALUE;
        if (client.hasEnded()) {
            return;
        }
        long soonestPs = Long.MAX_VALUE;
        for (int left = flows.size(); left > 0; left--) {
            Flow flow = flows.remove();
            flow.watched = flow.awaitsAck();
            if (flow.watched) {
                flows.add(flow);
                probeIfDue(flow);
                soonestPs = Math.min(soonestPs, flow.oldest().dueAtPs);
            }
        }
        checkBy(soonestPs);
    }

    /** A probe goes by PIO, and must not overtake a burst that is still in an engine. */
    private void probeIfDue(Flow flow) {
        Burst burst = flow.oldest();
        if (burst.dueAtPs > loop.nowPs()) {
            return;
        }
        long silencePs = loop.nowPs() - burst.sentAtPs;
        burst.dueAtPs =
                loop.nowPs() + Math.max(2 * Math.min(silencePs, LONGEST_RETRY_PS / 2), silencePs / PROBES_PER_SILENCE);
        if (burst.requests == 0) {
            probe.accept(flow);
        }
    }

    private void checkBy(long duePs) {
        if (duePs < checkAtPs) {
            checkAtPs = duePs;
            timer.setAfter(Math.max(GRAIN_PS, duePs - loop.nowPs()));
        }
    }
}
