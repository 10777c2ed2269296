package io.ibemu.harness.internal.workloads.perftest;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbQp;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One perftest process: a single thread that works the QPs of one port, or of two, and counts their messages together. */
final class Program {
    final Perftest test;
    final Cpu cpu;

    /** Whether it issues the operations that are measured. */
    final boolean issues;

    final List<Side> sides = new ArrayList<>(1);
    final @Nullable Pacer pacer;
    private @Nullable Tally sent;
    private @Nullable Tally received;
    private int busySides;

    Program(Perftest test, List<IbDevice> devices, Cpu cpu, boolean issues) {
        this.test = test;
        this.cpu = cpu;
        this.issues = issues;
        RateLimit limit = test.options.rateLimit;
        pacer = limit.sendsBursts()
                ? new Pacer(devices.get(0).machine().loop(), limit.burst(), () -> sides.forEach(Side::wake))
                : null;
        for (IbDevice device : devices) {
            sides.add(test.options.latency ? new LatencySide(this, device) : new BandwidthSide(this, device));
        }
    }

    String name() {
        return sides.get(0).device().name();
    }

    void start(Round round) {
        sent = new Tally(round);
        received = new Tally(round);
        busySides = sides.size();
        if (pacer != null) {
            pacer.start(round.messagesPerSecond);
        }
        for (Side side : sides) {
            side.start(round);
        }
    }

    void exit() {
        for (Side side : sides) {
            for (IbQp qp : side.qps) {
                qp.abandon();
            }
        }
    }

    Tally sent() {
        return Objects.requireNonNull(sent);
    }

    Tally received() {
        return Objects.requireNonNull(received);
    }

    /** One of its sides has completed all its messages of this round. */
    void sideDone() {
        if (--busySides == 0) {
            test.senderDone();
        }
    }
}
