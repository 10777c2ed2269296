package io.ibemu.hfi1.internal.user;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class PinnedPagesTest {
    private static final int ENTRIES = 10;

    /** Each step holds one of eight stretches, whose length follows from its start, or releases it if it is held. */
    @Property(tries = 300)
    void itKeepsWhatWasUsedLastAndAllThatIsInUse(@ForAll List<@IntRange(max = 7) Integer> starts) {
        PinnedPages cache = new PinnedPages(Long.MAX_VALUE, ENTRIES);
        List<Integer> busy = new ArrayList<>();
        List<Integer> idle = new ArrayList<>();
        for (Integer start : starts) {
            int entries = entriesOf(List.of(start));
            if (busy.remove(start)) {
                cache.release(start);
                idle.add(start);
                continue;
            }
            boolean fits = entriesOf(busy) + entries <= ENTRIES;
            assertThat(cache.hasRoom(start, entries, entries)).isEqualTo(fits);
            if (fits) {
                cache.hold(start, entries, entries);
                assertThat(cache.addedEntries).isEqualTo(idle.remove(start) ? 0 : entries);
                busy.add(start);
                int evicted = 0;
                while (entriesOf(busy) + entriesOf(idle) > ENTRIES) {
                    evicted += entriesOf(List.of(idle.remove(0)));
                }
                assertThat(cache.evictedEntries).isEqualTo(evicted);
            }
        }
    }

    private static int entriesOf(List<Integer> starts) {
        return starts.stream().mapToInt(start -> 1 + start % 4).sum();
    }
}
