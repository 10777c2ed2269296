package io.ibemu.harness.internal.workloads.latency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LatencySampleTest {
    @Property(tries = 100, seed = "1")
    void aSampleThatIsRepeatedKeepsItsShape(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        LatencyRecorder recorder = new LatencyRecorder();
        recorder.openSample();
        random.longs(1000, 1000, 1L << random.nextInt(20, 40)).forEach(recorder::record);
        Latency played = recorder.summary();
        long more = 1000 * random.nextLong(1, 1L << 22);
        recorder.credit(more);
        recorder.closeSample();

        Latency whole = recorder.summary();
        assertThat(recorder.count()).isEqualTo(1000 + more);
        assertThat(List.of(played.sampled(), whole.sampled())).containsExactly(false, true);
        assertThat(whole.meanNs()).isCloseTo(played.meanNs(), withinPercentage(1e-6));
        assertThat(whole.p50Ns()).isEqualTo(played.p50Ns());
        assertThat(whole.p99Ns()).isEqualTo(played.p99Ns());
        assertThat(whole.maxNs()).isEqualTo(played.maxNs());
    }

    @Test
    void aP99OnTheEdgeOfTwoModesIsNotFixed() {
        assertThat(withSlowOnes(100).fixesP99Within(0.07)).isFalse();
        assertThat(withSlowOnes(10).fixesP99Within(0.07)).isTrue();
        assertThat(withSlowOnes(1000).fixesP99Within(0.07)).isTrue();
    }

    private static LatencySample withSlowOnes(int oneIn) {
        LatencySample sample = new LatencySample();
        for (int i = 0; i < 20_000; i++) {
            sample.add(i % oneIn == 0 ? 5000 : 1000);
        }
        return sample;
    }
}
