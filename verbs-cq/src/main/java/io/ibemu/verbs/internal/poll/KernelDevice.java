package io.ibemu.verbs.internal.poll;

import io.ibemu.core.kapi.ring.Ring;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.internal.driver.InterruptLine;
import io.ibemu.verbs.internal.driver.VerbsDevice;
import io.ibemu.verbs.kapi.device.NamedModerator;
import io.ibemu.verbs.moderation.PollContext;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A device as kernel users see it: its completion vectors, their CQs and the shared pool. Vector n interrupts core n. */
public final class KernelDevice {
    /** As a vector, asks for the next in turn. */
    public static final int ANY_VECTOR = -1;

    private static final int POOLED_ENTRIES = 4096;

    private final IbCore core;
    private final VerbsDevice verbs;
    private final PollCosts costs;
    private final @Nullable CompletionVector[] vectors;
    private final ArrayDeque<KernelCq> pool = new ArrayDeque<>();
    private final CqMonitor monitor;
    private int nextVector;

    KernelDevice(IbCore core, VerbsDevice verbs) {
        this.core = core;
        this.verbs = verbs;
        costs = verbs.profile().constants(PollCosts.class, PollCosts::new);
        vectors = new CompletionVector[Math.min(costs.vectors, verbs.machine().cores())];
        monitor = new CqMonitor(verbs, core.policy());
        verbs.machine().register(monitor);
        if (!verbs.moderates() && !core.policy().isOff()) {
            verbs.host()
                    .notes()
                    .add("device " + verbs.profile().name() + " has no modify_cq, so its CQs run without "
                            + core.policy().name() + " moderation");
        }
    }

    public VerbsDevice verbs() {
        return verbs;
    }

    /** The usable vectors: no more than there are cores. */
    public int vectors() {
        return vectors.length;
    }

    /** The interrupts taken so far, on all vectors. */
    public long interrupts() {
        long sum = 0;
        for (CompletionVector vector : vectors) {
            sum += vector == null ? 0 : vector.interrupts;
        }
        return sum;
    }

    /** As {@code ib_alloc_cq}. The vector is taken modulo {@link #vectors()}. */
    public KernelCq allocate(int entries, int vector, PollContext context) {
        return create(entries, choose(vector), context, false);
    }

    /** As {@code ib_cq_pool_get}: the first shared CQ on the vector with that many entries unclaimed. */
    public KernelCq claim(int entries, int vector, PollContext context) {
        if (context == PollContext.DIRECT || entries < 1 || entries > Ring.MAX_CAPACITY) {
            throw new VerbsException(
                    VerbsException.Errno.EINVAL, "the pool has no " + context + " CQ of " + entries + " entries");
        }
        CompletionVector wanted = choose(vector);
        for (KernelCq cq : pool) {
            if (cq.vector() == wanted && cq.context() == context && cq.verbs().capacity() - cq.claimed >= entries) {
                cq.claimed += entries;
                return cq;
            }
        }
        // Linux adds a CQ to every vector here. Making each when it is first needed spares the unused ones.
        KernelCq cq = create(Math.max(entries, POOLED_ENTRIES), wanted, context, true);
        pool.addFirst(cq);
        cq.claimed = entries;
        return cq;
    }

    /** As {@code ib_cq_pool_put}. */
    public void giveBack(KernelCq cq, int entries) {
        if (cq.device() != this || entries < 0 || entries > cq.claimed) {
            throw new VerbsException(
                    VerbsException.Errno.EINVAL,
                    entries + " entries cannot be given back; " + cq.claimed + " are claimed");
        }
        cq.claimed -= entries;
    }

    PollCosts costs() {
        return costs;
    }

    NamedModerator newModerator(PollContext context) {
        return verbs.moderates() && context != PollContext.DIRECT
                ? new NamedModerator(core.policy().name(), core.policy().newModerator(context))
                : NamedModerator.OFF;
    }

    Poller poller(PollContext context, CompletionVector vector) {
        return core.poller(context, vector.cpu().number(), costs);
    }

    void forget(KernelCq cq) {
        monitor.remove(cq);
    }

    private KernelCq create(int entries, CompletionVector vector, PollContext context, boolean pooled) {
        KernelCq cq = new KernelCq(this, entries, vector, context, pooled);
        monitor.add(cq);
        return cq;
    }

    private CompletionVector choose(int hint) {
        int number = Math.floorMod(hint < 0 ? nextVector++ : hint, vectors.length);
        CompletionVector vector = vectors[number];
        if (vector == null) {
            vector = new CompletionVector(
                    new InterruptLine(verbs), verbs.machine().cpu(number), costs.interruptPs);
            vectors[number] = vector;
        }
        return vector;
    }
}
