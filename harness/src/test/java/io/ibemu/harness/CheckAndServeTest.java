package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.ibemu.core.testing.Prerequisites;
import org.junit.jupiter.api.Test;

class CheckAndServeTest {
    @Test
    void aHealthyFabricPasses() {
        Cli check = Cli.run("check", Prerequisites.reference("opensm/fattree-2level/fabric.topo"));
        assertThat(check.exitCode()).isZero();
        assertThat(check.out()).startsWith("12 switches, 32 adapters, 64 links").endsWith("No findings.\n");
    }

    @Test
    void jsonNamesTheEngineThatReallyRouted() {
        Cli check = Cli.run("check", "ring:switches=6", "--set", "routing_engine=ftree", "--json");
        JsonObject json = check.json();
        assertThat(check.exitCode()).isEqualTo(1);
        assertThat(json.getAsJsonObject("routing").get("engine").getAsString()).isEqualTo("minhop");
        assertThat(json.getAsJsonArray("findings"))
                .extracting(finding -> finding.getAsJsonObject().get("kind").getAsString())
                .containsExactly("credit-loop", "routing-fallback");
    }

    @Test
    void ftreeUsesTheWholeCoreWhereMinhopDoesNot() {
        assertThat(Cli.run("check", "fat-tree:k=16").out()).contains("offered 7.5");
        assertThat(Cli.run("check", "fat-tree:k=16", "--set", "routing_engine=ftree")
                        .out())
                .contains("offered 0.99");
    }

    @Test
    void pullingACableBreaksARingsLoop() {
        Cli check = Cli.run("check", "ring:switches=6", "--without-cable", "switch0[2]");
        assertThat(check.exitCode()).isZero();
        assertThat(check.err()).contains("without the cable from switch0[2] to switch1[3]");
    }

    @Test
    void losingASpineOversubscribesAndLosingALeafStrandsItsHosts() {
        assertThat(Cli.run("check", "fat-tree:k=4,levels=2", "--without-switch", "spine1")
                        .out())
                .contains("4 switches have oversubscription", "2.0:1");
        Cli stranded = Cli.run("check", "fat-tree:k=4,levels=2", "--without-switch", "leaf0");
        assertThat(stranded.exitCode()).isEqualTo(1);
        assertThat(stranded.out()).contains("island: node0 and 1 more");
    }

    @Test
    void aWhatIfWithAnUnknownNameIsBadInput() {
        Cli check = Cli.run("check", "fat-tree:k=4", "--without-switch", "spien1");
        assertThat(check.exitCode()).isEqualTo(2);
        assertThat(check.err()).contains("--without-switch", "did you mean 'spine1'?");
    }

    @Test
    void servePrintsTheEnvironment() {
        Thread.currentThread().interrupt();
        try {
            assertThat(Cli.run("serve", "star:hosts=2", "--port", 0).out())
                    .contains("export IBSIM_SERVER_NAME=127.0.0.1\n")
                    .containsPattern("export IBSIM_SERVER_PORT=[1-9]\\d+\n");
        } finally {
            Thread.interrupted();
        }
        assertThat(Cli.run("serve", "star:hosts=2", "--port", 70_000).exitCode())
                .isEqualTo(2);
    }
}
