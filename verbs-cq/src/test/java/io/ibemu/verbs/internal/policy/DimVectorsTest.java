package io.ibemu.verbs.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.testing.Tsv;
import io.ibemu.verbs.moderation.ModerationPolicy;
import io.ibemu.verbs.moderation.PollContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays traces whose outputs came from the original C. */
@Tag("vectors")
class DimVectorsTest {
    static Stream<Arguments> families() {
        return Stream.of(
                Arguments.of("rdma_dim_", new RdmaDimPolicy(), PollContext.SOFTIRQ),
                Arguments.of("rdma_dim_", new RdmaDimPolicy(), PollContext.WORKQUEUE),
                Arguments.of("blk_dim_softirq_", new BlkDimPolicy(), PollContext.SOFTIRQ),
                Arguments.of("blk_dim_workqueue_", new BlkDimPolicy(), PollContext.WORKQUEUE),
                Arguments.of("net_dim_", new NetDimPolicy(), PollContext.SOFTIRQ));
    }

    @ParameterizedTest(name = "{0}* in {2}")
    @MethodSource("families")
    void everyRowMatches(String prefix, ModerationPolicy policy, PollContext context) throws IOException {
        List<Path> traces;
        try (Stream<Path> files = Files.list(Prerequisites.reference("kernel/vectors"))) {
            traces = files.filter(file -> file.getFileName().toString().startsWith(prefix))
                    .sorted()
                    .toList();
        }
        assertThat(traces).isNotEmpty();
        for (Path trace : traces) {
            Dim dim = (Dim) policy.newModerator(context, (name, fallback, min, max) -> fallback);
            int line = 1;
            for (Tsv.Row row : Tsv.read(trace)) {
                replay(row, dim);
                Map<String, String> outputs = new HashMap<>();
                outputsOf(dim).forEach((column, value) -> outputs.put(column, value.toString()));
                assertThat(row.cells()).as("%s:%d", trace.getFileName(), ++line).containsAllEntriesOf(outputs);
            }
        }
    }

    private static void replay(Tsv.Row row, Dim dim) {
        boolean net = dim instanceof NetDim;
        boolean unfinished = row.cells().containsKey("requeue") && row.intValue("requeue") == 1;
        int completions = row.intValue(net ? "packets" : "completions");
        long bytes = net ? row.longValue("bytes") : 0;
        for (int call = 0; call < row.intValue("calls"); call++) {
            if (row.intValue("apply") == 1 && dim.state == Dim.State.APPLY_NEW_PROFILE) {
                dim.next();
            }
            boolean wasPending = dim.state == Dim.State.APPLY_NEW_PROFILE;
            boolean asksForWork = dim.afterRun(
                    row.longValue("t_ns") + call * row.longValue("gap_ns"), completions, bytes, unfinished);
            assertThat(asksForWork).isEqualTo(!wasPending && dim.state == Dim.State.APPLY_NEW_PROFILE);
        }
    }

    private static Map<String, Number> outputsOf(Dim dim) {
        Map<String, Number> outputs = new HashMap<>(
                Map.of("state", dim.state.ordinal(), "tune_state", dim.tuning.ordinal(), "profile_ix", dim.index));
        if (dim instanceof NetDim net) {
            outputs.putAll(Map.of(
                    "prev_bpms",
                    net.previousBytesPerMs,
                    "prev_ppms",
                    net.previousPacketsPerMs,
                    "prev_epms",
                    net.previousEventsPerMs,
                    "tired",
                    net.tired,
                    "steps_left",
                    net.stepsLeft,
                    "steps_right",
                    net.stepsRight));
        } else if (dim instanceof CompletionDim storage) {
            outputs.putAll(
                    Map.of("prev_cpms", storage.previousCompletionsPerMs, "prev_cpe_ratio", storage.previousRatio));
        }
        return outputs;
    }
}
