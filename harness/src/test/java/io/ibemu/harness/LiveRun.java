package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.harness.internal.result.WorkloadResult;
import io.ibemu.harness.internal.scenario.Scenario;
import io.ibemu.harness.internal.setup.Setup;
import io.ibemu.harness.internal.workload.Workload;
import java.util.concurrent.atomic.AtomicReference;

/** Runs a scenario's only workload on real threads. */
final class LiveRun {
    private LiveRun() {}

    static WorkloadResult of(Scenario scenario) {
        try (Kernel kernel = CoreModule.liveKernel()) {
            AtomicReference<WorkloadResult> result = new AtomicReference<>();
            kernel.command(kernel.hostLoop(), () -> {
                Setup setup = new Setup(scenario, kernel);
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
