package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.kapi.DimModule;
import io.ibemu.verbs.kapi.device.IbCq;
import io.ibemu.verbs.kapi.device.ModeratedCq;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a CQ's completions in batches on its channel's core, and hands each to the driver once it is paid for. */
abstract sealed class Poller extends Task {
    final NetDevice net;
    final IbCq cq;
    boolean enabled;
    int polled;
    /** The lengths of the batch's messages. */
    long polledBytes;

    private final Completions completions;
    private final boolean receives;
    private final Completion[] batch;
    private final @Nullable Track track;

    private Poller(Channel channel, IbCq cq, int batchSize, boolean receives, Priority priority) {
        super(channel.cpu, priority);
        this.cq = cq;
        this.receives = receives;
        net = channel.net;
        completions = channel.completions;
        track = net.device.machine().track(() -> cq.name() + " poll");
        batch = new Completion[batchSize];
        Arrays.setAll(batch, unused -> new Completion());
    }

    final void enable() {
        enabled = true;
        if (cq.arm(false)) {
            wake();
        }
    }

    final void disable() {
        enabled = false;
    }

    void close() {
        cq.close();
    }

    void gauges(Consumer<Readings> out) {}

    /** Adds what moderation has made its completions wait. */
    abstract Readings withWait(Readings channel);

    /** Handles all that the CQ holds at once, unless a batch that must come first is still on its way. */
    final void drain() {
        if (polled == 0) {
            drainRegardless();
        }
    }

    /** Handles the batch on its way ahead of its time, and then all that the CQ holds. */
    final void drainRegardless() {
        do {
            land();
            polled = cq.poll(batch, batch.length);
        } while (polled > 0);
    }

    /** Takes a batch, and returns its price. */
    final long poll() {
        polled = enabled ? cq.poll(batch, batch.length) : 0;
        polledBytes = 0;
        long costPs = 0;
        for (int i = 0; i < polled; i++) {
            costPs += completions.open(batch[i]);
            polledBytes += batch[i].bytes;
        }
        if (track != null) {
            track.with("completions", polled)
                    .with("budget_spent", polled == batch.length)
                    .begin("poll run");
        }
        return costPs + (receives ? completions.gather() : 0);
    }

    /** Handles the batch, and tells whether it was a full one. */
    final boolean land() {
        for (int i = 0; i < polled; i++) {
            completions.handle(batch[i]);
        }
        if (receives) {
            completions.passUp();
        }
        boolean full = polled == batch.length;
        polled = 0;
        if (track != null) {
            track.end();
        }
        return full;
    }

    /** Linux 6.1: the interrupt only schedules a softirq, which re-arms the CQ when a poll stays under its weight. */
    static final class Napi extends Poller {
        private final ModeratedCq moderation;
        private final String queueName;
        private long interrupts;

        Napi(Channel channel, IbCq cq, int weight, boolean receives) {
            super(channel, cq, weight, receives, Priority.SOFTIRQ);
            queueName = channel.name(receives ? "rx" : "tx");
            Task interrupt = Task.of(queueName, cpu(), Priority.INTERRUPT, net.costs.interruptPs(), () -> {
                net.counters.interrupts++;
                interrupts++;
                wake();
            });
            cq.onInterrupt(interrupt::wake);
            moderation = DimModule.moderate(cq, cpu(), net.settings.coalescing().newModerator(net.device, receives));
        }

        @Override
        void close() {
            moderation.stop();
            super.close();
        }

        @Override
        void gauges(Consumer<Readings> out) {
            out.accept(moderation.gauges());
        }

        @Override
        Readings withWait(Readings channel) {
            return moderation.withWait(channel).with(Metric.CQ_EVENTS, interrupts);
        }

        @Override
        protected String name() {
            return queueName + ", poll " + cq.name();
        }

        @Override
        protected long begin() {
            return poll();
        }

        @Override
        protected boolean finish() {
            int completed = polled;
            boolean full = land();
            if (enabled) {
                moderation.afterRun(completed, polledBytes, full);
            }
            return enabled && (full || cq.arm(false));
        }
    }

    /** 2006: the interrupt handler re-arms the CQ first, and then polls with no budget until a batch comes up short. */
    static final class InInterrupt extends Poller {
        private boolean inHandler;
        private boolean pending;

        InInterrupt(Channel channel, IbCq cq, int batchSize) {
            super(channel, cq, batchSize, true, Priority.INTERRUPT);
            cq.onInterrupt(() -> {
                pending = true;
                wake();
            });
        }

        @Override
        Readings withWait(Readings channel) {
            return channel.with(Metric.CQ_HELD_IN_VAIN, 0).with(Metric.CQ_EVENTS, 0);
        }

        @Override
        protected String name() {
            return inHandler ? net.name + ", poll " + cq.name() : net.name;
        }

        @Override
        protected long begin() {
            return inHandler ? poll() : net.costs.interruptPs();
        }

        @Override
        protected boolean finish() {
            if (inHandler) {
                inHandler = land();
            } else if (enabled) {
                net.counters.interrupts++;
                pending = false;
                inHandler = true;
                cq.arm(false);
            }
            return enabled && (inHandler || pending);
        }
    }
}
