package io.ibemu.harness.internal.studies.soak;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.CompletionQueue;
import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.kapi.device.IbPd;
import io.ibemu.verbs.kapi.device.PathChoice;
import java.util.ArrayList;
import java.util.List;

/** Overruns a CQ on purpose amid other traffic. Its QP must fail, and the CQ must keep exactly what it had room for. */
final class CqOverrun extends Workload {
    private static final int CAPACITY = 2;
    private static final int WRITES = 6;
    private static final long LOOK_EVERY_PS = 200 * Time.MICROSECOND;

    private final WorkloadContext.Pair pair;

    CqOverrun(WorkloadContext context, WorkloadContext.Pair pair) {
        super(context);
        this.pair = pair;
    }

    @Override
    public void start() {
        IbPd nearPd = pair.client().allocateProtectionDomain();
        IbPd farPd = pair.server().allocateProtectionDomain();
        CompletionQueue nearCq = pair.client().createCompletionQueue(CAPACITY);
        CompletionQueue farCq = pair.server().createCompletionQueue(1);
        QueuePair near = nearPd.createQueuePair(QueuePair.Type.RC, nearCq, WRITES, nearCq, 0);
        PathChoice.DEFAULT.connect(
                pair.client(), near, pair.server(), farPd.createQueuePair(QueuePair.Type.RC, farCq, 1, farCq, 0));
        MemoryRegion source = nearPd.registerLengthOnly(Long.BYTES);
        MemoryRegion target = farPd.registerLengthOnly(Long.BYTES);
        for (int id = 0; id < WRITES; id++) {
            near.postSend(new SendRequest().write(id, source, 0, Long.BYTES).remote(target.address(), target.rkey()));
        }
        awaitFailure(near, nearCq);
    }

    @Override
    public double progress() {
        return 0;
    }

    @Override
    public String waitingFor() {
        return "the QP of an overrun CQ has not failed";
    }

    private void awaitFailure(QueuePair qp, CompletionQueue cq) {
        if (qp.state() != QueuePair.State.ERROR) {
            pair.client().machine().loop().after(LOOK_EVERY_PS, () -> awaitFailure(qp, cq));
            return;
        }
        List<Long> succeeded = new ArrayList<>();
        for (Completion completion = new Completion(); cq.poll(completion); ) {
            succeeded.add(completion.status == Status.SUCCESS ? completion.id : -1);
        }
        if (cq.hasOverrun() && succeeded.equals(List.of(0L, 1L))) {
            finish();
        } else {
            fail("a CQ of " + CAPACITY + " that was given " + WRITES + " completions held " + succeeded);
        }
    }
}
