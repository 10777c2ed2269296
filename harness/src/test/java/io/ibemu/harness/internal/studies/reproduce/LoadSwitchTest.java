package io.ibemu.harness.internal.studies.reproduce;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.input.Examples;
import org.junit.jupiter.api.Test;

class LoadSwitchTest {
    @Test
    void blkDimLetsGoSoonerThanNetDim() {
        LoadSwitch blk = run("blk_dim");
        LoadSwitch net = run("net_dim");
        assertThat(blk.adaptMs()).isPositive().isLessThan(net.adaptMs());
    }

    @Test
    void offHasNothingToAdaptAndFixedNeverDoes() {
        LoadSwitch off = run("off");
        LoadSwitch fixed = run("fixed");
        assertThat(off.adapted()).isTrue();
        assertThat(off.adaptMs()).isZero();
        assertThat(fixed.adapted()).isFalse();
        assertThat(fixed.adaptMs()).isGreaterThan(3000 * 2 * 0.032);
    }

    private static LoadSwitch run(String policy) {
        return LoadSwitch.run(Examples.scenario("cq-moderation").with("hosts.cq.moderation=" + policy));
    }
}
