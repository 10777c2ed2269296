package io.ibemu.harness.internal.studies.reproduce;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.input.Examples;
import org.junit.jupiter.api.Test;

class LoadSwitchTest {
    @Test
    void blkDimLetsGoSoonerThanNetDim() {
        LoadSwitch blk = run("blk_dim");
        LoadSwitch net = run("net_dim");
        assertThat(blk.periodAtFallUs()).isGreaterThan(LoadSwitch.SETTLED_US);
        assertThat(blk.adaptMs()).isPositive().isLessThan(net.adaptMs());
        assertThat(blk.p99Us()).isLessThan(net.p99Us());
    }

    @Test
    void offHasNothingToAdaptAndFixedNeverDoes() {
        LoadSwitch off = run("off");
        LoadSwitch fixed = run("fixed");
        assertThat(off.adapted()).isTrue();
        assertThat(off.adaptMs()).isZero();
        assertThat(fixed.adapted()).isFalse();
        assertThat(fixed.adaptMs()).isGreaterThan(10_000 * 2 * 0.032);
        assertThat(fixed.heavyIops()).isGreaterThan(off.heavyIops());
    }

    private static LoadSwitch run(String policy) {
        return LoadSwitch.run(Examples.scenario("cq-moderation").with("hosts.cq.moderation=" + policy));
    }
}
