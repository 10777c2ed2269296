package io.ibemu.hfi1.internal.psm;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.hfi1.kapi.psm.PsmClient;
import java.util.ArrayDeque;
import java.util.function.Consumer;

/** Finds the losses that no later packet reveals, by probing flows that have fallen silent with packets unacknowledged. */
final class LossWatch {
    /** PSM2's shortest error check. While probes go unanswered the period doubles, so that a dead peer costs little. */
    private static final long PERIOD_PS = 160 * Time.MILLISECOND;

    private static final long LONGEST_PERIOD_PS = 1000 * PERIOD_PS;

    private final PsmClient client;
    private final EventLoop loop;
    private final Consumer<Flow> probe;
    private final Timer timer;
    private final ArrayDeque<Flow> flows = new ArrayDeque<>(0);
    private long periodPs = PERIOD_PS;

    LossWatch(PsmClient client, EventLoop loop, Consumer<Flow> probe) {
        this.client = client;
        this.loop = loop;
        this.probe = probe;
        timer = new Timer(loop, this::check);
    }

    void sent(Flow flow) {
        flow.sentAtPs = loop.nowPs();
        if (!flow.watched) {
            flow.watched = true;
            flows.add(flow);
        }
        if (!timer.isSet()) {
            timer.setAfter(periodPs);
        }
    }

    /** A peer has answered. */
    void heard() {
        if (periodPs > PERIOD_PS) {
            periodPs = PERIOD_PS;
            timer.setAfter(periodPs);
        }
    }

    private void check() {
        if (client.hasEnded()) {
            return;
        }
        boolean probed = false;
        for (int left = flows.size(); left > 0; left--) {
            Flow flow = flows.remove();
            flow.watched = flow.awaitsAck();
            if (flow.watched) {
                flows.add(flow);
                if (loop.nowPs() - flow.sentAtPs >= PERIOD_PS / 2) {
                    probe.accept(flow);
                    probed = true;
                }
            }
        }
        if (!flows.isEmpty()) {
            timer.setAfter(periodPs);
        }
        periodPs = probed ? Math.min(2 * periodPs, LONGEST_PERIOD_PS) : PERIOD_PS;
    }
}
