package io.ibemu.harness.internal.workloads.pattern;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrafficPatternTest {

    @Test
    void thePermutationAtSeedOneIsThatOfThePeers() {
        TrafficPattern.Destinations to = TrafficPattern.PERMUTATION.destinations(128, 1);
        assertThat(IntStream.range(0, 4).map(host -> to.of(host, 0))).containsExactly(83, 109, 17, 6);
    }
}
