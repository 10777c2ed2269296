package io.ibemu.harness.internal.workload.storage.nvme;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.moderation.PollContext;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.function.Consumer;
import org.agrona.collections.IntArrayQueue;
import org.jspecify.annotations.Nullable;

/** The host's end of an I/O queue. A command ends when both its response and its send completion have come. */
public final class HostQueue extends QueueEnd {
    private final int inlineBytes;
    private final @Nullable BlockRequest[] requestByTag;
    private final boolean[] halfDone;
    private final IntArrayQueue freeTags = new IntArrayQueue();
    private final ArrayDeque<BlockRequest> backlog = new ArrayDeque<>();

    HostQueue(
            Controller.Side side,
            Controller.Settings settings,
            int vector,
            PollContext context,
            Consumer<String> onError) {
        super(
                side,
                new Shape(settings.queueSize(), settings.queueSize(), Capsule.RESPONSE_BYTES, vector, context),
                onError);
        inlineBytes = settings.inlineBytes();
        requestByTag = new BlockRequest[settings.queueSize()];
        halfDone = new boolean[settings.queueSize()];
        // An NVMe queue is full with one entry empty.
        for (int tag = 1; tag < settings.queueSize(); tag++) {
            freeTags.addInt(tag);
        }
        if (context == PollContext.DIRECT) {
            new Spinner(cq).wake();
        }
    }

    /** The CPU time of {@link #submit}, with all the layers above it. */
    public long submitPs(int bytes) {
        int commands = (bytes - 1) / Capsule.MAX_DATA_BYTES + 1;
        return costs.submitPs()
                + ByteRate.picos(costs.mapRate(), bytes)
                + commands * device.costs().postSendPs();
    }

    /** Sends a request, or keeps it until a tag is free. */
    public void submit(BlockRequest request) {
        request.unsentBytes = request.bytes;
        backlog.addLast(request);
        sendBacklog();
    }

    @Override
    long successCostPs(Completion completion) {
        return completion.operation == Operation.RECEIVE ? costs.completePs() : costs.sendDonePs();
    }

    @Override
    void succeeded(Completion completion) {
        int tag = completion.operation == Operation.RECEIVE ? completion.immediate : (int) completion.id;
        halfDone[tag] = !halfDone[tag];
        if (halfDone[tag]) {
            return;
        }
        BlockRequest request = Objects.requireNonNull(requestByTag[tag]);
        requestByTag[tag] = null;
        freeTags.addInt(tag);
        if (--request.commandsInFlight == 0 && request.unsentBytes == 0) {
            request.completed();
        }
        sendBacklog();
    }

    private void sendBacklog() {
        while (!backlog.isEmpty() && !freeTags.isEmpty() && !isClosing()) {
            BlockRequest request = backlog.getFirst();
            int bytes = Math.min(request.unsentBytes, Capsule.MAX_DATA_BYTES);
            request.unsentBytes -= bytes;
            request.commandsInFlight++;
            if (request.unsentBytes == 0) {
                backlog.removeFirst();
            }
            int tag = freeTags.pollInt();
            requestByTag[tag] = request;
            send.send(tag, memory, 0, Capsule.COMMAND_BYTES + (request.write && bytes <= inlineBytes ? bytes : 0));
            send.hasImmediate = true;
            send.immediate = Capsule.of(request.write, tag, bytes);
            post();
        }
    }
}
