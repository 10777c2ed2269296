package io.ibemu.verbs.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.ModerationPolicy;
import io.ibemu.verbs.moderation.Moderator;
import io.ibemu.verbs.moderation.PollContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class PolicyPropertiesTest {
    private static final ModerationPolicy.Parameters DEFAULTS = (name, fallback, min, max) -> fallback;

    @Property(tries = 30)
    void aDimDecidesOnceInItsWindow(@ForAll @IntRange(min = 1, max = 500) int window) {
        for (ModerationPolicy policy : List.of(new RdmaDimPolicy(), new NetDimPolicy(), new BlkDimPolicy())) {
            Moderator dim = policy.newModerator(
                    PollContext.WORKQUEUE, (name, fallback, min, max) -> name.equals("window") ? window : fallback);
            int runs = 0;
            while (gauge(dim, "completions_per_ms") == 0) {
                dim.afterRun(++runs * 10_000L, 3, 300, false);
            }
            assertThat(runs).as(policy.name()).isEqualTo(1 + window);
            assertThat(gauge(dim, "completions_per_ms")).isEqualTo(300);
        }
    }

    @Property(tries = 100)
    void whateverCameBeforeLeanDimIsOffWithinHalfAMillisecondOfLoneCompletions(@ForAll long seed) {
        Random random = new Random(seed);
        Moderator dim = new LeanDimPolicy().newModerator(PollContext.SOFTIRQ, DEFAULTS);
        Moderation programmed = dim.initial();
        long nowNs = 0;
        int most = 2 + random.nextInt(256);
        for (int run = random.nextInt(5000); run > 0; run--) {
            nowNs += random.nextInt(50_000);
            programmed = dim.afterRun(nowNs, random.nextInt(most), 0, random.nextBoolean()) ? dim.next() : programmed;
            assertThat(programmed).isEqualTo(dim.next());
        }
        for (int run = 1; run < 1000; run++) {
            programmed = dim.afterRun(nowNs + run * 10_000L, 1, 0, false) ? dim.next() : programmed;
            assertThat(run < 50 || programmed.equals(Moderation.NONE)).isTrue();
        }
    }

    /** The load gains from each larger count up to its depth, and loses a third beyond. */
    @Property(tries = 30)
    void leanDimRestsOnTheLastRowBelowACliff(@ForAll @IntRange(min = 2, max = 40) int depth) {
        Moderator dim = new LeanDimPolicy().newModerator(PollContext.SOFTIRQ, DEFAULTS);
        Map<Integer, Long> timeNsByCount = new TreeMap<>();
        for (long nowNs = 0; nowNs < 200_000_000; ) {
            int count = dim.next().count();
            int completions = Math.max(2, count);
            long runNs = (long) (completions * (count > depth ? 4500 : 3000 - 200 * Math.log(1 + count)));
            nowNs += runNs;
            timeNsByCount.merge(count, runNs, Long::sum);
            dim.afterRun(nowNs, completions, 0, false);
        }
        int best = IntStream.of(2, 3, 5, 7, 10, 16, 28)
                .filter(count -> count <= depth)
                .max()
                .orElseThrow();
        assertThat(timeNsByCount.get(best)).isGreaterThan(170_000_000);
    }

    private static long gauge(Moderator dim, String name) {
        Map<String, Long> gauges = new HashMap<>();
        dim.gauges(gauges::put);
        return gauges.get(name);
    }
}
