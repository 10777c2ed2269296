package io.ibemu.verbs.internal.nvme;

import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.verbs.internal.poll.KernelCq;
import io.ibemu.verbs.internal.poll.PollRun;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The polling of a poll queue by the jobs on its core. Spinning on an empty CQ would cost the emulator an event per poll,
 * so it rests until the CQ's event, for which it pays nothing.
 */
final class Spinner extends Task {
    private final KernelCq cq;
    private @Nullable PollRun run;

    Spinner(KernelCq cq) {
        super(cq.cpu(), Priority.THREAD);
        this.cq = cq;
        cq.verbs().onArrival(this::wake);
    }

    @Override
    protected String name() {
        return "poll " + cq.verbs().name();
    }

    @Override
    protected long begin() {
        if (run == null) {
            run = cq.pollDirect(PollRun.UNLIMITED);
        }
        return run.price();
    }

    @Override
    protected boolean finish() {
        if (Objects.requireNonNull(run).land()) {
            return true;
        }
        run = null;
        return !cq.isFreed() && cq.verbs().arm(false);
    }
}
