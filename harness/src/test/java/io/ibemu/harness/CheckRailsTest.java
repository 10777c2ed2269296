package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CheckRailsTest {
    private static final String SHAPE = "rail:hosts=8,rails=2,radix=8";

    @Test
    void checkShowsTheRailsOfAFabricThatHasSome() {
        assertThat(Cli.run("check", SHAPE).out()).contains("2 rails, with 16 host ports on 4 leaves: mlx5_0, mlx5_1\n");
        assertThat(Cli.run("check", SHAPE, "--json")
                        .json()
                        .getAsJsonArray("rails")
                        .get(1))
                .hasToString("{\"name\":\"mlx5_1\",\"leaves\":[\"leaf1\",\"leaf3\"],\"ports\":8}");
        assertThat(Cli.run("check", "fat-tree:k=4").out()).doesNotContain("rails");
    }
}
