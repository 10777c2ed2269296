package io.ibemu.harness.internal.cluster.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ScenarioClockTest {
    private record Ring(long atPs, int item) {}

    @Property(tries = 200, seed = "1")
    void itemsRingOnTimeAndInOrderWhateverIsSkipped(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        EventLoop loop = new EventLoop();
        ScenarioClock clock = new ScenarioClock(loop, 100 * Time.SECOND);
        List<Ring> due = new ArrayList<>();
        List<Ring> rung = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            int item = i;
            long atPs = random.nextInt(12) * Time.SECOND;
            ScenarioClock.Alarm alarm = clock.alarm(() -> rung.add(new Ring(clock.nowPs(), item)));
            alarm.setAfter(atPs);
            if (random.nextInt(4) == 0) {
                alarm.cancel();
            } else {
                due.add(new Ring(atPs, item));
            }
        }
        for (int i = 0; i < 10; i++) {
            loop.after(random.nextLong(3 * Time.SECOND), () -> clock.skip(random.nextLong(-1000, clock.freePs() + 1)));
        }
        while (!loop.isIdle()) {
            loop.step(Long.MAX_VALUE);
        }
        due.sort(Comparator.comparingLong(Ring::atPs));
        assertThat(rung).isEqualTo(due);
    }

    @Test
    void noSkipPassesAnItemOrTheLimit() {
        ScenarioClock clock = new ScenarioClock(new EventLoop(), 100);
        assertThatIllegalArgumentException().isThrownBy(() -> clock.skip(101));
        clock.mark(10);
        assertThatIllegalArgumentException().isThrownBy(() -> clock.skip(11));
    }

    @Test
    void aTimeOfTheLoopCountsTheSkipsBeforeIt() {
        EventLoop loop = new EventLoop();
        ScenarioClock clock = new ScenarioClock(loop, Long.MAX_VALUE);
        loop.skipTo(10);
        clock.skip(1000);
        loop.skipTo(20);
        clock.skip(5000);
        assertThat(List.of(clock.scenarioPs(5), clock.scenarioPs(15), clock.scenarioPs(25)))
                .containsExactly(5L, 1015L, 6025L);
    }
}
