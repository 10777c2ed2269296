package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.input.Fidelity;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.ModerationPolicy;
import io.ibemu.verbs.moderation.Moderator;
import io.ibemu.verbs.moderation.PollContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run does not skip past what a user's policy has yet to decide. */
public class UsersPolicyFidelityTest {
    /** Looks steady for a while, and then holds every interrupt for as long as it can. */
    public static final class Sleeper implements ModerationPolicy {
        private static final long WAKES_AT_NS = 500_000_000;

        @Override
        public String name() {
            return "sleeper";
        }

        @Override
        public Moderator newModerator(PollContext context, Parameters parameters) {
            return new Moderator() {
                @Override
                public Moderation initial() {
                    return Moderation.NONE;
                }

                @Override
                public boolean afterRun(long nowNs, int completions, long bytes, boolean unfinished) {
                    return nowNs > WAKES_AT_NS;
                }

                @Override
                public Moderation next() {
                    return new Moderation(Moderation.MAX_COUNT, Moderation.MAX_PERIOD_US);
                }
            };
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hosts.cq.moderation       | fio --name=j --rw=randread --direct=1 --time_based --runtime=30
            hosts.ipoib.cq.moderation | iperf3 -t 2 -w 256K
            """)
    void everyPacketIsPlayedUnlessTheUserAsksForSpeed(String key, String command, @TempDir Path folder)
            throws IOException {
        Scenario scenario = Runs.ideal("star:hosts=2", command, "node0", "node1")
                .with("hosts.device=connectx-5")
                .with(key + "=sleeper");
        try (PluginFolder plugins = new PluginFolder(folder)) {
            plugins.list(ModerationPolicy.class, List.of(Sleeper.class.getName()));
            RunResult usual = Runs.finished(scenario);
            RunResult hasty = Runs.finished(scenario, "fidelity=fast");

            assertThat(usual.digest())
                    .isEqualTo(Runs.finished(scenario, "fidelity=packet").digest());
            assertThat(usual.notes()).anyMatch(note -> note.contains("the moderation policy sleeper is not built in"));
            assertThat(hasty.played().fidelity()).isEqualTo(Fidelity.FAST);
            assertThat(Runs.row(hasty, 0).gbps())
                    .isGreaterThan(2 * Runs.row(usual, 0).gbps());
        }
    }
}
