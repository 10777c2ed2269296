package io.ibemu.verbs.internal.driver;

import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.ring.Ring;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.SharedReceiveQueue;
import io.ibemu.verbs.internal.queue.WorkEntry;

/** A ring of receives, of one QP or shared. It needs no doorbell: the device looks when a message comes. */
public final class ReceiveQueue implements SharedReceiveQueue {
    final VerbsPd pd;
    final Ring ring;
    private final WorkEntry entry = new WorkEntry();

    ReceiveQueue(VerbsPd pd, int depth) {
        this.pd = pd;
        ring = pd.device.newWorkRing(depth);
    }

    /** Receives that no message has taken yet. */
    public int posted() {
        return ring.size();
    }

    @Override
    public boolean postReceive(ReceiveRequest request) {
        return post(request, 0);
    }

    boolean post(ReceiveRequest request, int qpNumber) {
        int bytes = VerbsDevice.checkSegments(request.first, request.second);
        if (!ring.claim(entry)) {
            return false;
        }
        entry.write(request);
        ring.publish();
        pd.device.trace(Trace.Kind.POST_RECEIVE, qpNumber, 0, bytes);
        return true;
    }
}
