package io.ibemu.verbs.internal.nvme;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.internal.driver.VerbsMr;
import io.ibemu.verbs.internal.poll.KernelDevice;
import io.ibemu.verbs.kapi.nvme.NvmeTarget;
import io.ibemu.verbs.moderation.PollContext;
import org.agrona.collections.IntArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * The target's end of an I/O queue. A read is an RDMA write and a response. A write's data comes in its capsule or by
 * RDMA read.
 */
final class TargetQueue extends QueueEnd {
    /** An RDMA operation and a response for each command, and as many again for responses whose ACK is late. */
    private static final int SENDS_PER_COMMAND = 4;

    private final Disk disk;
    private final int inlineBytes;
    private final VerbsMr hostMemory;
    private final EventLoop loop;
    private final IntArrayQueue toFetch = new IntArrayQueue();
    private final IntArrayQueue atDisk = new IntArrayQueue();
    private final IntArrayQueue toAnswer = new IntArrayQueue();
    private final long[] diskEndPsByTag;
    private final DiskCompletion diskCompletion;

    /** Send queue entries whose completions have not been handled, which bounds the CQ too. */
    private int sendRoom;

    private final int sends;
    private @Nullable Runnable onQuiet;

    TargetQueue(Controller.Side side, NvmeTarget.Options options, Disk disk, VerbsMr hostMemory, Session session) {
        super(
                side,
                new Shape(
                        SENDS_PER_COMMAND * options.queueSize(),
                        options.queueSize(),
                        Capsule.COMMAND_BYTES + options.inlineBytes(),
                        KernelDevice.ANY_VECTOR,
                        PollContext.WORKQUEUE),
                session);
        this.disk = disk;
        this.hostMemory = hostMemory;
        inlineBytes = options.inlineBytes();
        sends = SENDS_PER_COMMAND * options.queueSize();
        sendRoom = sends;
        loop = device.machine().loop();
        diskEndPsByTag = new long[options.queueSize()];
        diskCompletion = new DiskCompletion();
    }

    @Override
    long successCostPs(Completion completion) {
        return switch (completion.operation) {
            case RECEIVE ->
                costs.targetCommandPs
                        + (needsFetch(completion.immediate)
                                ? device.costs().postSendPs()
                                : executePs(completion.immediate));
            case RDMA_READ -> executePs((int) completion.id);
            default -> costs.targetReleasePs;
        };
    }

    @Override
    void succeeded(Completion completion) {
        if (completion.operation == Operation.SEND) {
            sendRoom += sendsToAnswer((int) completion.id);
        } else if (completion.operation == Operation.RDMA_READ) {
            sendRoom++;
            execute((int) completion.id);
        } else if (needsFetch(completion.immediate)) {
            toFetch.addInt(completion.immediate);
        } else {
            execute(completion.immediate);
        }
        postWaiting();
        if (onQuiet != null) {
            whenQuiet(onQuiet);
        }
    }

    @Override
    void failed(Status status) {
        super.failed(status);
        if (onQuiet != null) {
            onQuiet.run();
        }
    }

    /** Runs an action once all that was posted has completed, or has failed. */
    void whenQuiet(Runnable action) {
        if (sendRoom == sends) {
            onQuiet = null;
            action.run();
        } else {
            onQuiet = action;
        }
    }

    private boolean needsFetch(int capsule) {
        return Capsule.isWrite(capsule) && Capsule.bytes(capsule) > inlineBytes;
    }

    private static int sendsToAnswer(int capsule) {
        return Capsule.isWrite(capsule) ? 1 : 2;
    }

    private long executePs(int capsule) {
        return disk.isNull() ? answerPs(capsule) : 0;
    }

    private long answerPs(int capsule) {
        return costs.targetRespondPs + sendsToAnswer(capsule) * device.costs().postSendPs();
    }

    private void execute(int capsule) {
        if (disk.isNull()) {
            toAnswer.addInt(capsule);
            return;
        }
        diskEndPsByTag[Capsule.tag(capsule)] = disk.submit(loop.nowPs());
        atDisk.addInt(capsule);
        if (atDisk.size() == 1) {
            diskCompletion.awaitOldest();
        }
    }

    private void postWaiting() {
        while (!toAnswer.isEmpty() && sendRoom >= sendsToAnswer(toAnswer.peekInt())) {
            int capsule = toAnswer.pollInt();
            sendRoom -= sendsToAnswer(capsule);
            if (!Capsule.isWrite(capsule)) {
                send.write(capsule, memory, 0, Capsule.bytes(capsule));
                postRdma(false);
            }
            send.send(capsule, memory, 0, Capsule.RESPONSE_BYTES);
            send.signalled = true;
            send.hasImmediate = true;
            send.immediate = Capsule.tag(capsule);
            post();
        }
        while (!toFetch.isEmpty() && sendRoom > 0) {
            int capsule = toFetch.pollInt();
            sendRoom--;
            send.read(capsule, memory, 0, Capsule.bytes(capsule));
            postRdma(true);
        }
    }

    private void postRdma(boolean signalled) {
        send.remote(hostMemory.address(), hostMemory.rkey());
        send.signalled = signalled;
        send.hasImmediate = false;
        post();
    }

    /** The block layer's softirq, on the core that submitted. */
    private final class DiskCompletion extends Task {
        private final Timer timer = new Timer(loop, this::wake);

        DiskCompletion() {
            super(cq.cpu(), Priority.SOFTIRQ);
        }

        void awaitOldest() {
            timer.setAfter(Math.max(0, diskEndPsByTag[Capsule.tag(atDisk.peekInt())] - loop.nowPs()));
        }

        @Override
        protected String name() {
            return "disk completion";
        }

        @Override
        protected long begin() {
            return answerPs(atDisk.peekInt());
        }

        @Override
        protected boolean finish() {
            if (!isClosing()) {
                toAnswer.addInt(atDisk.pollInt());
                postWaiting();
                if (!atDisk.isEmpty()) {
                    awaitOldest();
                }
            }
            return false;
        }
    }
}
