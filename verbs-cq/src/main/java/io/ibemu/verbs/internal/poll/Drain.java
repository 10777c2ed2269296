package io.ibemu.verbs.internal.poll;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.internal.driver.VerbsQp;
import io.ibemu.verbs.moderation.PollContext;
import java.util.function.BooleanSupplier;

/**
 * As {@code ib_drain_qp}: fails a QP, and waits for a marker to be flushed from its send queue and then from its receive
 * queue, by when all earlier requests have been handled. Each queue and its CQ need one free entry.
 */
public final class Drain implements CompletionHandler {
    /** No request of the QP's user may have this id. */
    public static final long MARKER_ID = Long.MIN_VALUE;

    private static final long DIRECT_POLL_EVERY_PS = 100 * Time.MILLISECOND;

    private final VerbsQp qp;
    private final KernelCq cq;
    private final CompletionHandler owner;
    private final Runnable then;
    private boolean done;

    private Drain(VerbsQp qp, KernelCq cq, BooleanSupplier postMarker, Runnable then) {
        this.qp = qp;
        this.cq = cq;
        this.then = then;
        owner = cq.handlerOf(qp);
        if (!postMarker.getAsBoolean()) {
            throw new VerbsException(
                    VerbsException.Errno.EBUSY, "QP " + qp.number() + " has no room for a drain marker");
        }
    }

    /** Starts to drain a QP that is attached to its CQs. {@code drained} runs in the last marker's handler. */
    public static void start(VerbsQp qp, KernelCq sendCq, KernelCq receiveCq, Runnable drained) {
        qp.toError();
        Runnable receives = () -> new Drain(qp, receiveCq, () -> postReceiveMarker(qp), drained).await();
        new Drain(qp, sendCq, () -> postSendMarker(qp), qp.hasOwnReceiveQueue() ? receives : drained).await();
    }

    @Override
    public long costPs(Completion completion) {
        return completion.id == MARKER_ID ? 0 : owner.costPs(completion);
    }

    @Override
    public void handle(Completion completion) {
        if (completion.id != MARKER_ID) {
            owner.handle(completion);
            return;
        }
        done = true;
        cq.attach(qp, owner);
        then.run();
    }

    private void await() {
        cq.attach(qp, this);
        if (cq.context() == PollContext.DIRECT) {
            new DirectPoll().sleep();
        }
    }

    private static boolean postSendMarker(VerbsQp qp) {
        SendRequest marker = new SendRequest();
        marker.id = MARKER_ID;
        // A datagram needs some address, though it never leaves.
        marker.dlid = 1;
        return qp.postSend(marker);
    }

    private static boolean postReceiveMarker(VerbsQp qp) {
        ReceiveRequest marker = new ReceiveRequest();
        marker.id = MARKER_ID;
        return qp.postReceive(marker);
    }

    /** Nobody else polls a DIRECT CQ, so the draining thread does, after each wait. */
    private final class DirectPoll extends Task {
        private boolean polling;

        DirectPoll() {
            super(cq.cpu(), Priority.THREAD);
        }

        void sleep() {
            cq.device().verbs().machine().loop().after(DIRECT_POLL_EVERY_PS, this::wake);
        }

        @Override
        protected String name() {
            return "drain a QP";
        }

        @Override
        protected long begin() {
            return (polling ? cq.run() : cq.pollDirect(PollRun.UNLIMITED)).price();
        }

        @Override
        protected boolean finish() {
            polling = cq.run().land();
            if (!polling && !done && !cq.isFreed()) {
                sleep();
            }
            return polling;
        }
    }
}
