package io.ibemu.harness.internal.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.harness.Cli;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.verbs.kapi.device.HostSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostPlanTest {
    @TempDir
    Path folder;

    private Scenario scenario(String toml) {
        return Scenario.parse("fabric.generate = 'star:hosts=4'\n" + toml, "test.toml", folder);
    }

    private List<HostSettings> hosts(String toml) {
        ClusterPlan plan = Plan.resolve(scenario(toml), table -> "unused").cluster();
        return plan.fabric().topology().hosts().stream().map(plan.hosts()::of).toList();
    }

    @Test
    void groupsAddUpAndTheLaterWinsOnTheSameKey() {
        List<HostSettings> hosts = hosts("""
                hosts = { device = "connectx-6", cores = 8, jitter = 0, ib_ipoib.send_queue_size = 64 }
                [[group]]
                on = "node0 node1"
                cores = 4
                profile.pcie.rate = "63Gb/s"
                ib_ipoib.recv_queue_size = 512
                [[group]]
                on = "node[0-2]"
                device = "connectx-5"
                cores = 64
                """);
        HostSettings both = hosts.get(0);
        assertThat(hosts).extracting(HostSettings::cores).containsExactly(64, 64, 64, 8);
        assertThat(hosts)
                .extracting(host ->
                        Objects.requireNonNull(host.profile()).text("pcie.rate").equals("63Gb/s"))
                .containsExactly(true, true, false, false);
        assertThat(Objects.requireNonNull(both.profile()).name()).isEqualTo("connectx-5");
        assertThat(both.jitterScale()).isZero();
        assertThat(both.parameters().all())
                .extracting(ModuleParameters.Setting::value)
                .containsExactly("64", "512");
        assertThat(hosts.get(1)).isSameAs(both);
    }

    @Test
    void foldersAreReadInOneOrderOfNames() throws IOException {
        for (String name : List.of(
                "lib/50.conf", "lib/70.conf", "etc/10.conf", "etc/70.conf", "etc/90.conf.old", "etc/.a.conf", "own")) {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.writeString(folder.resolve(name), "options m from=" + name);
        }
        assertThat(hosts("hosts.modprobe = ['own', 'lib', 'etc']")
                        .get(0)
                        .parameters()
                        .all())
                .extracting(ModuleParameters.Setting::value)
                .containsExactly("etc/10.conf", "lib/50.conf", "etc/70.conf", "own");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hosts = {device = 'tavor', ib_mthca.tune_pci = 1} | ib_write_lat -n 1
            hosts.nvme_rdma.register_always = 'N' | fio --name=a --size=4k
            """)
    void aSettingThatWouldChangeTheRunAndIsNotModelledStopsIt(String setting, String command) {
        Scenario scenario = scenario(setting + "\n[[workload]]\ncommand = '" + command + "'");
        assertThatThrownBy(() -> Simulation.run(scenario))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("test.toml:2", "not modelled");
    }

    @Test
    void whatCannotChangeARunGetsOneNoteForEachLine() throws IOException {
        Path file = Files.writeString(
                folder.resolve("ib.conf"),
                "options ib_ipoib debug_level=1\noptions lnet a=1 b=2\noptions ib_mthca tune_pci=1");
        Cli run = Cli.run("run", "--set", "hosts.modprobe=" + file, "--", "ping", "-c", 1);
        assertThat(run.exitCode()).isZero();
        assertThat(run.err()).contains("debug_level=1 is ignored", "ib.conf:2: lnet a=1 b=2 is ignored");
    }
}
