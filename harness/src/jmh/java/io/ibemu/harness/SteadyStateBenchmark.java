package io.ibemu.harness;

import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.workloads.kinds.Workloads;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Time and allocation per delivered packet, in a permutation that never ends. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
        value = 1,
        jvmArgsAppend = {"-XX:+UseSerialGC", "-XX:+UseTransparentHugePages"})
public class SteadyStateBenchmark {
    private static final int PACKETS = 1 << 14;

    /** The fat tree's radix: 1,024 or 8,192 hosts. */
    @Param({"16", "32"})
    public int radix;

    private Wire wire;

    @Setup
    public void start() {
        Scenario scenario = Scenario.parse("""
                fabric = { generate = "fat-tree:k=%d", link = "4xEDR", link_delay = "1us", switch_delay = "0ns" }
                hosts.device = "connectx-5"
                workload = [{ pattern = "permutation", size = "2MiB", rounds = 1000000 }]
                """.formatted(radix), "benchmark");
        Kernel kernel = CoreModule.virtualKernel();
        var setup = new io.ibemu.harness.internal.workloads.Setup(Workloads.resolve(scenario), kernel, false);
        setup.start();
        wire = setup.testbed().wire();
    }

    @Benchmark
    @OperationsPerInvocation(PACKETS)
    public void packet() {
        for (long end = wire.dataPacketsDelivered() + PACKETS; wire.dataPacketsDelivered() < end; ) {
            if (!wire.loop().step(Long.MAX_VALUE)) {
                throw new IllegalStateException("the traffic has stopped");
            }
        }
    }
}
