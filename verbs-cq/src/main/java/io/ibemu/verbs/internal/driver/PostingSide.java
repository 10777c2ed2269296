package io.ibemu.verbs.internal.driver;

import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.kernel.Guard;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.internal.queue.WorkQueue;

/** The driver's side of a work queue. Whoever posts, or changes the queue's state, holds its guard. */
final class PostingSide {
    final WorkQueue queue;
    final Guard guard;
    private final VerbsDevice device;
    private final WorkEntry view;

    PostingSide(VerbsDevice device, WorkQueue.Shape shape) {
        this.device = device;
        queue = new WorkQueue(shape);
        guard = device.callers.newGuard();
        view = device.workView();
    }

    /** Gives it a track, by the kind and the number of its owner. */
    void showAs(String owner, int number, String role) {
        queue.showOn(device.machine().track(() -> device.name() + " " + owner + number + " " + role));
    }

    /** Writes and publishes a receive, or returns false if the queue is full. It needs no doorbell. */
    boolean post(ReceiveRequest request, int qpNumber) {
        int bytes = Checks.segments(request, queue.shape);
        if (queue.room() == 0 || !queue.write(request, bytes, view)) {
            return false;
        }
        queue.publish();
        device.trace(Trace.Kind.POST_RECEIVE, qpNumber, 0, bytes);
        return true;
    }

    /** Writes a send, for the caller to publish, or returns false if the queue is full. */
    boolean write(SendRequest request, QueuePair.Type type, int qpNumber) {
        int bytes = Checks.send(request, type, queue.shape);
        if (queue.room() == 0 || !queue.write(request, bytes, type == QueuePair.Type.UD, device.regions, view)) {
            return false;
        }
        device.trace(Trace.Kind.POST_SEND, qpNumber, request.operation.ordinal(), bytes);
        return true;
    }
}
