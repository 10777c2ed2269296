package io.ibemu.verbs.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.subnet.CongestionControl;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ThrottleTest {

    /** Against an index whose timer is played tick by tick. */
    @Property(tries = 200)
    void theIndexMovesAsUnderARealTimer(
            @ForAll @IntRange(max = 9) int timerPs,
            @ForAll @IntRange(max = 5) int increase,
            @ForAll @IntRange(max = 20) int least,
            @ForAll @IntRange(min = 1, max = 16) int entries,
            @ForAll @IntRange(max = 100) int phasePs,
            @ForAll @Size(max = 40) List<@IntRange(min = 1, max = 30) Integer> gapsPs) {
        Throttle throttle = new Throttle(
                0,
                new CongestionControl.Throttling(
                        false,
                        List.of(new CongestionControl.Level(timerPs, increase, least)),
                        Collections.nCopies(entries, new CongestionControl.Gap(0, 1))),
                phasePs);
        int floor = Math.min(least, entries - 1);
        int index = floor;
        long nowPs = 0;
        for (int gapPs : gapsPs) {
            for (int step = 0; step < gapPs; step++) {
                nowPs++;
                if (timerPs > 0 && (nowPs - phasePs) % timerPs == 0) {
                    index = Math.max(floor, index - 1);
                }
            }
            throttle.raise(nowPs);
            index = Math.min(entries - 1, index + increase);
            assertThat(throttle.indexAt(nowPs)).isEqualTo(index);
        }
    }
}
