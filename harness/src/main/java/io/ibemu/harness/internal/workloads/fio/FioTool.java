package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.input.HostList;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.Overrides;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.workloads.Tool;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.WorkloadPlan;
import io.ibemu.harness.internal.workloads.fio.jobs.FioJob;
import io.ibemu.harness.internal.workloads.fio.jobs.FioReader;
import io.ibemu.harness.internal.workloads.fio.jobs.Site;
import io.ibemu.verbs.kapi.device.PathChoice;
import io.ibemu.verbs.kapi.nvme.NvmeTarget;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.IntSupplier;

/** Reads fio's command line and job files, and the keys of the target and of the connection. */
public final class FioTool implements Tool {
    /** The size of a null_blk device. */
    private static final long DEFAULT_DEVICE_BYTES = 250L << 30;

    private static final long DEFAULT_MEMORY_BYTES = 256L << 30;

    /** What {@code $ncpus} is while the jobs are first checked, before any host is known. */
    private static final int ANY_CORES = 64;

    @Override
    public List<String> commands() {
        return List.of("fio");
    }

    @Override
    public WorkloadPlan read(ToolCommand command, WorkloadTable table) {
        Section section = table.section();
        long deviceBytes = positiveBytes(section, "device_size", DEFAULT_DEVICE_BYTES);
        long memoryBytes = positiveBytes(section, "host_memory", DEFAULT_MEMORY_BYTES);
        Overrides overrides = table.overrides();
        Function<IntSupplier, List<FioJob>> reader = cores -> FioReader.read(
                command, overrides, new Site(deviceBytes, memoryBytes, cores), table.inputs(), table.notes());
        AtomicBoolean needsCores = new AtomicBoolean();
        List<FioJob> jobs = reader.apply(() -> {
            needsCores.set(true);
            return ANY_CORES;
        });
        Fio.Storage storage = storage(table);
        HostList.Pairs hosts = table.pairs();
        long longestPs = (long) jobs.stream().mapToDouble(FioJob::amplePs).sum();
        return WorkloadPlan.lasting(longestPs, context -> {
            List<WorkloadContext.Pair> pairs = context.pairs(hosts);
            List<FioJob> actual = needsCores.get() ? reader.apply(() -> coresOf(pairs, command)) : jobs;
            return new Fio(context, command, actual, storage, pairs);
        });
    }

    private static long positiveBytes(Section section, String key, long fallback) {
        long bytes = section.bytes(key, fallback);
        if (bytes == 0) {
            throw section.require(key).mustBe("above 0");
        }
        return bytes;
    }

    private static int coresOf(List<WorkloadContext.Pair> pairs, ToolCommand command) {
        int[] counts = pairs.stream()
                .mapToInt(pair -> pair.client().host().machine().cores())
                .distinct()
                .toArray();
        if (counts.length > 1) {
            throw new InputException(
                    command.origin(), "$ncpus differs among the hosts in 'from'; give each kind a workload of its own");
        }
        return counts[0];
    }

    private static Fio.Storage storage(WorkloadTable table) {
        Section section = table.section();
        NvmeTarget.Options options = options(table);
        long latencyPs = section.picos("device_latency", 0);
        if (latencyPs > Time.SECOND) {
            throw section.require("device_latency").mustBe("at most 1s");
        }
        return new Fio.Storage(options, latencyPs, section.integer("device_iops", 0, 1, 1_000_000_000));
    }

    private static NvmeTarget.Options options(WorkloadTable table) {
        Section section = table.section();
        NvmeTarget.Options usual = NvmeTarget.Options.DEFAULT;
        long inlineBytes = section.bytes("inline_data_size", usual.inlineBytes());
        if (inlineBytes > NvmeTarget.Options.MAX_INLINE_BYTES) {
            throw section.require("inline_data_size").mustBe("at most 16KiB");
        }
        return new NvmeTarget.Options(
                (int) section.integer("queues", usual.queues(), 1, usual.queues()),
                (int) section.integer(
                        "queue_size",
                        usual.queueSize(),
                        NvmeTarget.Options.MIN_QUEUE_SIZE,
                        NvmeTarget.Options.MAX_QUEUE_SIZE),
                (int) inlineBytes,
                PathChoice.of(table.sl(), PathChoice.FROM_PATH));
    }
}
