package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.core.Notes;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.workloads.WorkloadPlan;
import io.ibemu.harness.internal.workloads.collectives.Algorithms;
import io.ibemu.harness.internal.workloads.collectives.Collective;
import io.ibemu.harness.internal.workloads.mpi.MpiPlan;
import io.ibemu.harness.internal.workloads.mpi.MpiTool;
import io.ibemu.harness.internal.workloads.mpi.layout.Job;
import io.ibemu.harness.internal.workloads.timing.Sample;
import io.ibemu.harness.internal.workloads.timing.Series;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The programs of the OSU micro-benchmarks. */
public final class OsuTool implements MpiTool {
    @Override
    public List<String> commands() {
        return Benchmark.ALL.stream().map(Benchmark::program).toList();
    }

    @Override
    public WorkloadPlan read(Job job, WorkloadTable table) {
        MpiPlan mpi = new MpiPlan(table);
        Notes programNotes = new Notes();
        OsuOptions options = OsuOptions.parse(job.program(), table.overrides(), programNotes);
        Collective collective = options.benchmark().collective();
        Algorithms algorithms = collective == null ? null : Algorithms.of(collective, job.programs(), programNotes);
        return mpi.of(job, options.benchmark().fixedRanks(), (context, launch) -> {
            // Notes on the program follow those on where it runs.
            context.notes().addAll(programNotes);
            return new Series(context, launch, samples(options, launch.slots().size(), algorithms, context.notes()));
        });
    }

    private static List<Sample> samples(OsuOptions options, int ranks, @Nullable Algorithms algorithms, Notes notes) {
        List<Sample> samples = new ArrayList<>();
        for (OsuOptions.Type type : options.buffers().types()) {
            for (int window : options.counts().windows()) {
                OsuScale scale = OsuScale.of(options, ranks, window);
                for (int sizeBytes : scale.sizes(notes)) {
                    if (sizeBytes == 0 || sizeBytes >= type.bytes()) {
                        samples.add(new OsuSample(scale, type, sizeBytes, algorithms));
                    }
                }
            }
        }
        return samples;
    }
}
