package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.workloads.Setup;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.WorkloadResult;
import io.ibemu.harness.internal.workloads.kinds.Workloads;
import java.util.concurrent.atomic.AtomicReference;

/** Runs a scenario's only workload on real threads. */
final class LiveRun {
    private LiveRun() {}

    static WorkloadResult of(Scenario scenario) {
        try (Kernel kernel = CoreModule.liveKernel()) {
            AtomicReference<WorkloadResult> result = new AtomicReference<>();
            kernel.command(kernel.hostLoop(), () -> {
                Setup setup = new Setup(Workloads.resolve(scenario), kernel, false);
                Workload workload = setup.jobs().get(0).workload();
                workload.onEnd(() -> result.set(workload.result()));
                setup.start();
            });
            assertThat(kernel.await(() -> result.get() != null, 60 * Time.SECOND))
                    .isTrue();
            return result.get();
        }
    }
}
