package io.ibemu.harness.internal.studies.reproduce;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.studies.reproduce.ModerationBench.Load;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A few of the loads of {@link LeanDimReport}. */
class LeanDimTest {
    private final ModerationBench bench = new ModerationBench(1);

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 64})
    void itKeepsUpWithTheBestFixedSetting(int depth) {
        Load load = new Load(depth, 1, "512");
        double best = bench.bestFixedIops(load);
        assertThat(bench.iops("lean_dim", load)).isGreaterThan(0.95 * best);
        assertThat(bench.iopsAfter("lean_dim", new Load(24, 1, "8k"), load)).isGreaterThan(0.95 * best);
    }

    @Test
    void aLoneReadIsQuickAgainAMillisecondAfterTheFall() {
        Load heavy = new Load(256, 1, "2k");
        Load light = new Load(1, 1, "512");
        double aimNs = 1.15 * bench.p99NsAfter("off", heavy, light);
        assertThat(bench.p99NsAfter("lean_dim", heavy, light)).isLessThan(aimNs);
        assertThat(bench.p99NsAfter("blk_dim", heavy, light)).isGreaterThan(aimNs);
    }
}
