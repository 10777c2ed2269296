package io.ibemu.verbs.internal.driver;

import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.ring.Ring;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.kapi.device.IbSrq;

/** A ring of receives, of one QP or shared. It needs no doorbell: the device looks when a message comes. */
public final class ReceiveQueue implements IbSrq {
    final VerbsPd pd;
    final Ring ring;
    final boolean shared;
    private final WorkEntry entry = new WorkEntry();

    ReceiveQueue(VerbsPd pd, int depth, boolean shared) {
        this.pd = pd;
        this.shared = shared;
        ring = pd.device.newWorkRing(depth);
    }

    @Override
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
