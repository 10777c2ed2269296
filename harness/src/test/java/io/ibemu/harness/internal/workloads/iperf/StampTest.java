package io.ibemu.harness.internal.workloads.iperf;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.kapi.event.Time;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class StampTest {
    @Property(seed = "1")
    void aStampKeepsItsAgeAndItsGapWhereverItsFieldsWrap(
            @ForAll @LongRange(max = 86_400 * Time.SECOND) long writtenPs,
            @ForAll @LongRange(max = 240 * Time.SECOND) long agePs,
            @ForAll @LongRange(max = 1L << 40) long number,
            @ForAll @IntRange(max = 32_767) int gap,
            @ForAll boolean counts) {
        long stamp = Stamp.of(writtenPs, number, counts);
        assertThat(Stamp.agePs(stamp, writtenPs + agePs)).isEqualTo(agePs);
        assertThat(Stamp.counts(stamp)).isEqualTo(counts);
        assertThat(Stamp.between(stamp, Stamp.of(writtenPs + agePs, number + gap + 1, true)))
                .isEqualTo(gap);
    }
}
