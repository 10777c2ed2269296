package io.ibemu.hfi1.internal.user;

import io.ibemu.hfi1.internal.config.Costs;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.driver.ReceiveContext;
import io.ibemu.hfi1.internal.driver.TidCounters;
import io.ibemu.hfi1.internal.queue.Fragments;

/**
 * One process's expected receives. Each has a flow, and TID entries that point the chip at its buffer, so that no core
 * copies the data. The entries stay registered for the buffer's next use, until others need them.
 */
public final class UserTids {
    private final Hfi hfi;
    private final TidCounters counters;
    private final int mostFlows;
    private final int mostPages;
    private final PinnedPages registered;
    private int flows;

    /** Processes that share a context have even shares of its flows and its entries. */
    public UserTids(UserProcess process, ReceiveContext queue, int flowsOfAContext) {
        hfi = process.hfi();
        counters = queue.tids;
        mostFlows = Math.max(1, flowsOfAContext / process.sharers());
        int entries = hfi.parameters().tidEntries / process.sharers();
        mostPages = (int) Math.min(entries, hfi.parameters().cachePages);
        registered = new PinnedPages(hfi.parameters().cachePages, entries);
    }

    /** The longest buffer that is sure to fit when nothing else is expected. */
    public int mostBytes() {
        return mostPages * Fragments.PAGE_BYTES;
    }

    public boolean hasRoom(long address, int bytes) {
        int pages = Fragments.pagesOf(bytes);
        return flows < mostFlows
                && registered.hasRoom(address, pages, hfi.costs().tidEntries(pages));
    }

    /**
     * Starts a receive, for which there must be room, and returns the CPU time of registering what is new. Once the entries
     * have run out, the library frees one with a system call, and fills it with another.
     */
    public long expect(long address, int bytes) {
        Costs costs = hfi.costs();
        int pages = Fragments.pagesOf(bytes);
        registered.hold(address, pages, costs.tidEntries(pages));
        flows++;
        int added = registered.addedEntries;
        int evicted = registered.evictedEntries;
        counters.expected(added, evicted);
        int registrations = registered.addedPages + added == 0 ? 0 : Math.max(1, Math.min(added, evicted));
        return (registrations + evicted) * costs.tidCallPs
                + registered.addedPages * costs.pinPagePs
                + added * costs.tidEntryPs
                + hfi.iommu().map(added)
                + evicted * costs.iommuUnmapPs;
    }

    /** Ends a receive. Returns the CPU time of freeing its entries, if the driver forbids keeping them. */
    public long arrived(long address) {
        flows--;
        registered.release(address);
        int freed = hfi.parameters().cachesTids ? 0 : registered.evictOldest();
        return freed == 0 ? 0 : hfi.costs().tidCallPs + freed * hfi.costs().iommuUnmapPs;
    }
}
