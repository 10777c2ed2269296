package io.ibemu.harness.internal.studies.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.Cli;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class SoakTest {
    @Test
    void aShortVirtualSoakMeetsEveryKindOfFault() {
        Cli soak = Cli.run("soak", "--rounds", 60);

        assertThat(soak.exitCode()).as(soak.out()).isZero();
        assertThat(soak.out())
                .contains(
                        "link-down",
                        "link-degraded",
                        "link-corrupt",
                        "cpu-stall",
                        "cq-overrun",
                        "engine-halt",
                        "interface-stop",
                        "link-bit-errors",
                        "link-training",
                        "host-death",
                        "adapter-death",
                        "slot-degraded");
    }

    @Test
    void aShortLiveSoakPasses() {
        Cli soak = Cli.run("soak", "--live", "--duration", "10s");

        assertThat(soak.exitCode()).as(soak.out()).isZero();
        assertThat(soak.out()).contains("heap MiB", "Passed");
    }

    @Property(tries = 5)
    void aSeedRepeatsItsRound(@ForAll @LongRange(max = 1_000_000) long seed) {
        Round.Tally first = Round.play(seed, false);

        assertThat(first.violation()).isNull();
        assertThat(first.operations()).isPositive();
        assertThat(Round.play(seed, false)).isEqualTo(first);
    }
}
