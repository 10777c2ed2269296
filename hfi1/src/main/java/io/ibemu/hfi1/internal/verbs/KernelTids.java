package io.ibemu.hfi1.internal.verbs;

import io.ibemu.hfi1.internal.config.ChipSize;
import io.ibemu.hfi1.internal.config.Costs;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.driver.TidCounters;
import io.ibemu.hfi1.internal.queue.Fragments;
import io.ibemu.verbs.kapi.provider.ExpectedReceives;
import java.util.ArrayDeque;
import org.agrona.collections.IntArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * The flows and TID entries of one kernel receive context, for TID RDMA. A QP takes a flow for each of its two ends that
 * has segments, and waits its turn if those or the entries run out. Nothing is cached: a segment is mapped and programmed
 * before its data comes, and unmapped after.
 */
final class KernelTids {
    private final Hfi hfi;
    private final TidCounters counters;
    private final Runnable wakeHandler;
    private final ArrayDeque<Line> waiting = new ArrayDeque<>(0);
    private int freeFlows = ChipSize.TID_FLOWS;
    private int freeEntries;
    private int entriesToUnmap;
    /** The line whose segments are being programmed, and how many. */
    private @Nullable Line served;

    private int programmed;

    KernelTids(Hfi hfi, TidCounters counters, Runnable wakeHandler) {
        this.hfi = hfi;
        this.counters = counters;
        this.wakeHandler = wakeHandler;
        freeEntries = hfi.parameters().tidEntries;
    }

    ExpectedReceives open(Runnable onReady) {
        return new Line(onReady);
    }

    boolean hasWork() {
        return entriesToUnmap > 0 || (!waiting.isEmpty() && waiting.element().fits());
    }

    /** Frees what has arrived, and programs all that fits of the first QP that waits. Returns the CPU time. */
    long begin() {
        Costs costs = hfi.costs();
        long freeingPs = entriesToUnmap * costs.iommuUnmapPs;
        entriesToUnmap = 0;
        Line line = waiting.peek();
        if (line == null || !line.fits()) {
            return freeingPs;
        }
        served = line;
        int entries = 0;
        for (programmed = 0; line.fits(); programmed++) {
            entries += line.takeEntries();
        }
        if (line.wanted.isEmpty()) {
            waiting.remove();
        }
        return freeingPs + entries * costs.tidEntryPs + hfi.iommu().map(entries);
    }

    void finish() {
        for (; served != null && programmed > 0; programmed--) {
            served.onReady.run();
        }
        served = null;
    }

    private final class Line implements ExpectedReceives {
        final Runnable onReady;
        /** The entries of each segment that waits for them, and of each that has them. */
        final IntArrayQueue wanted = new IntArrayQueue();

        private final IntArrayQueue held = new IntArrayQueue();

        Line(Runnable onReady) {
            this.onReady = onReady;
        }

        @Override
        public void expect(int bytes) {
            if (wanted.isEmpty()) {
                waiting.add(this);
            }
            wanted.addInt(hfi.costs().tidEntries(Fragments.pagesOf(bytes)));
            wakeHandler.run();
        }

        @Override
        public void arrived() {
            int entries = held.pollInt();
            freeEntries += entries;
            entriesToUnmap += entries;
            freeFlows += held.isEmpty() ? 1 : 0;
            wakeHandler.run();
        }

        @Override
        public void clear() {
            wanted.clear();
            waiting.remove(this);
            served = served == this ? null : served;
            while (!held.isEmpty()) {
                arrived();
            }
            wakeHandler.run();
        }

        /** Whether its next segment can be programmed. */
        boolean fits() {
            return !wanted.isEmpty() && wanted.peekInt() <= freeEntries && (!held.isEmpty() || freeFlows > 0);
        }

        int takeEntries() {
            int entries = wanted.pollInt();
            freeFlows -= held.isEmpty() ? 1 : 0;
            freeEntries -= entries;
            held.addInt(entries);
            counters.expected(entries, 0);
            return entries;
        }
    }
}
