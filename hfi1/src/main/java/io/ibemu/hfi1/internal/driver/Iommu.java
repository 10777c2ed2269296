package io.ibemu.hfi1.internal.driver;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.hfi1.internal.config.Costs;
import java.util.function.Consumer;

/**
 * What an IOMMU adds to the driver's work. Each buffer that the chip is to read or write is mapped first, and part of
 * that is done under a lock that all of the device's users share.
 */
public final class Iommu implements Instrumented {
    private final String where;
    private final Costs costs;
    private final EventLoop loop;
    private long lockedUntilPs;
    private long lockedPs;

    Iommu(String where, Costs costs, EventLoop loop) {
        this.where = where;
        this.costs = costs;
        this.loop = loop;
    }

    /** A core starts to map so many buffers. Returns how long that takes it, with any wait for the lock. */
    public long map(int buffers) {
        long workPs = buffers * costs.iommuMapPs;
        if (costs.iommuLockPs == 0 || buffers == 0) {
            return workPs;
        }
        long nowPs = loop.nowPs();
        lockedPs += buffers * costs.iommuLockPs;
        lockedUntilPs = Math.max(lockedUntilPs, nowPs) + buffers * costs.iommuLockPs;
        return Math.max(workPs, lockedUntilPs - nowPs);
    }

    @Override
    public void counters(Consumer<Readings> out) {
        out.accept(new Readings(Part.IOMMU, where).with(Metric.IOMMU_LOCKED, lockedPs));
    }

    @Override
    public long longestBusyPs() {
        return lockedPs;
    }
}
