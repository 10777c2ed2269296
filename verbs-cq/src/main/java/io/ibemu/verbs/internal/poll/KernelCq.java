package io.ibemu.verbs.internal.poll;

import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.internal.driver.VerbsCq;
import io.ibemu.verbs.internal.driver.VerbsQp;
import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.PollContext;
import java.util.Objects;
import org.agrona.collections.Int2ObjectHashMap;

/** A CQ that the kernel polls, as {@code ib_alloc_cq} makes it. Each completion goes to the handler of its QP. */
public final class KernelCq {
    private static final int BATCH = 16;
    private static final int DIRECT_BATCH = 8;

    private final KernelDevice device;
    private final VerbsCq cq;
    private final PollContext context;
    private final CompletionVector vector;
    private final boolean pooled;
    private final Int2ObjectHashMap<CompletionHandler> handlers = new Int2ObjectHashMap<>();
    private final PollRun run;
    private final ModerationWork moderation;

    /** Whether a poller has it, waiting or in a run. */
    private boolean scheduled;

    private boolean eventDuringRun;
    private boolean freed;

    /** The entries of a pooled CQ that its users have asked for. */
    int claimed;

    KernelCq(KernelDevice device, int capacity, CompletionVector vector, PollContext context, boolean pooled) {
        this.device = device;
        this.vector = vector;
        this.context = context;
        this.pooled = pooled;
        cq = device.verbs().createCompletionQueue(capacity);
        boolean direct = context == PollContext.DIRECT;
        run = new PollRun(cq, new ByQp(), direct ? DIRECT_BATCH : BATCH, direct ? 0 : device.costs().armPs);
        moderation =
                new ModerationWork(cq, vector.cpu(), device.newModerator(context), () -> vector.moderationChanges++);
        if (direct) {
            cq.onInterrupt(() -> device.verbs().machine().log("got unsolicited completion for CQ " + cq.number()));
        } else {
            cq.onInterrupt(vector.line, () -> vector.raise(this));
            cq.arm(false);
        }
    }

    /** The CQ to create QPs on. */
    public VerbsCq verbs() {
        return cq;
    }

    /** The core that takes its interrupts. */
    public Cpu cpu() {
        return vector.cpu();
    }

    public PollContext context() {
        return context;
    }

    public Moderation moderation() {
        return moderation.moderation();
    }

    public void attach(VerbsQp qp, CompletionHandler handler) {
        handlers.put(qp.number(), handler);
    }

    /** Any later completion of the QP is dropped. */
    public void detach(VerbsQp qp) {
        handlers.remove(qp.number());
    }

    /** Starts a run on a DIRECT CQ, for the caller's task to step through. The budget may be {@link PollRun#UNLIMITED}. */
    public PollRun pollDirect(int budget) {
        if (context != PollContext.DIRECT) {
            throw new VerbsException(VerbsException.Errno.EINVAL, "a " + context + " CQ is polled by the kernel");
        }
        run.start(budget);
        return run;
    }

    /** As {@code rdma_set_cq_moderation}. An adaptive policy overrides it at its next change. */
    public void modify(Moderation wanted) {
        if (pooled) {
            throw new VerbsException(VerbsException.Errno.EOPNOTSUPP, "a shared CQ cannot be modified");
        }
        moderation.program(wanted);
    }

    /**
     * Frees the CQ, from anywhere on the host loop. Interrupts, runs and moderation work that are under way come to nothing.
     *
     * @throws VerbsException EBUSY while a QP uses it, or if it is the pool's
     */
    public void free() {
        if (pooled) {
            throw new VerbsException(
                    VerbsException.Errno.EBUSY, "a shared CQ lives as long as its device; give it back");
        }
        if (!freed) {
            cq.close();
            freed = true;
            run.abandon();
            moderation.stop();
            device.forget(this);
        }
    }

    KernelDevice device() {
        return device;
    }

    CompletionVector vector() {
        return vector;
    }

    PollRun run() {
        return run;
    }

    public boolean isFreed() {
        return freed;
    }

    CompletionHandler handlerOf(VerbsQp qp) {
        return Objects.requireNonNull(handlers.get(qp.number()), "the QP is not attached");
    }

    /** The interrupt handler's part. */
    void schedule() {
        if (scheduled) {
            eventDuringRun = true;
        } else if (!freed) {
            scheduled = true;
            device.poller(context, vector).add(this);
        }
    }

    void startRun(int budget, long entryPs) {
        eventDuringRun = false;
        vector.runs++;
        vector.overheadPs += entryPs;
        run.start(budget);
    }

    /** Ends a run, and returns true if another is to follow without an interrupt. */
    boolean rearmOrRepeat(Poller poller, boolean budgetSpent) {
        vector.completions += run.completions();
        scheduled = budgetSpent || armReportsMissed() || eventDuringRun;
        if (scheduled) {
            poller.add(this);
        }
        return scheduled;
    }

    void tellPolicy(boolean unfinished) {
        moderation.afterRun(run.completions(), run.bytes(), unfinished);
    }

    Readings gauges() {
        return moderation.gauges();
    }

    private boolean armReportsMissed() {
        if (!device.costs().firesForUnread) {
            return cq.arm(false);
        }
        cq.armForUnread();
        return false;
    }

    private final class ByQp implements CompletionHandler {
        @Override
        public long costPs(Completion completion) {
            CompletionHandler handler = handlers.get(completion.qpNumber);
            return handler == null ? 0 : handler.costPs(completion);
        }

        @Override
        public void handle(Completion completion) {
            CompletionHandler handler = handlers.get(completion.qpNumber);
            if (handler != null) {
                handler.handle(completion);
            }
        }
    }
}
