package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.kapi.device.IbSrq;

/** An {@code ibv_srq}. */
final class UserSrq extends Member implements Receiver {
    /** Of {@code enum ibv_srq_attr_mask}. The other bit asks for a new size. */
    private static final int LIMIT = 2;

    final IbSrq srq;

    private final UserPd pd;
    private final int depth;
    private final int maxSegments;
    private final AsyncEvents events;

    /** The slots that the library will get back with a completion that is yet to be published. */
    private int heldSlots;

    UserSrq(UserPd pd, long address, int depth, int maxSegments) {
        super(pd.context);
        this.pd = pd;
        this.depth = depth;
        this.maxSegments = maxSegments;
        srq = pd.pd.createSharedReceiveQueue(depth, maxSegments);
        events = context.eventsOf(srq, address);
        pd.users++;
    }

    @Override
    public boolean post(ReceiveRequest request) {
        heldSlots++;
        return srq.postReceive(request);
    }

    /** Returns the slots that the device has freed since this was last asked. */
    int release() {
        int freed = heldSlots - (depth - srq.room());
        heldSlots -= freed;
        return freed;
    }

    void modify(int mask, int limit) {
        Refusal.unlessSupported((mask & ~LIMIT) == 0);
        if (mask == LIMIT) {
            srq.setLimit(limit);
        }
    }

    void query(Struct into) {
        into.u32(depth).u32(maxSegments).u32(srq.limit());
    }

    @Override
    public void destroy(Struct farewell) {
        srq.close();
        pd.users--;
        context.port.forget(srq);
        farewell.u32(events.end());
    }
}
