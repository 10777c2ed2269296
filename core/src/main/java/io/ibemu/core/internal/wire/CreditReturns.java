package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.DelayLine;
import io.ibemu.core.kapi.event.Event;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.packet.Frame;
import org.jspecify.annotations.Nullable;

/** The flow-control packets on their way back to the VLs that spent the credits. Their own few bytes take no time. */
final class CreditReturns extends DelayLine<Frame.Creditor> {
    private final EventLoop loop;
    private @Nullable Overtaker spare;

    CreditReturns(EventLoop loop) {
        super(loop);
        this.loop = loop;
    }

    /** For credits that are likely to be due after all earlier ones. */
    void addInLine(Frame.Creditor lane, int blocks, long atPs) {
        if (!offer(lane, blocks, atPs)) {
            add(lane, blocks, atPs);
        }
    }

    void add(Frame.Creditor lane, int blocks, long atPs) {
        Overtaker credits = spare;
        if (credits == null) {
            credits = new Overtaker(lane);
        } else {
            spare = credits.nextSpare;
            credits.lane = lane;
        }
        credits.blocks = blocks;
        loop.schedule(credits, atPs);
    }

    @Override
    protected void arrive(Frame.Creditor lane, int blocks) {
        lane.refund(blocks);
    }

    /** Each pass follows one more reference for the whole batch. */
    @Override
    protected int prefetch(int firstSlot) {
        int sum = 0;
        for (int slot = firstSlot; slot < firstSlot + BATCH; slot++) {
            sum += lane(slot).prefetchFields();
        }
        for (int slot = firstSlot; slot < firstSlot + BATCH; slot++) {
            sum += lane(slot).prefetchRefund();
        }
        for (int slot = firstSlot; slot < firstSlot + BATCH; slot++) {
            sum += lane(slot).prefetchNext();
        }
        return sum;
    }

    private VirtualLane lane(int slot) {
        return (VirtualLane) item(slot);
    }

    /** Credits that travel outside the line. */
    private final class Overtaker extends Event {
        Frame.Creditor lane;
        int blocks;

        @Nullable
        Overtaker nextSpare;

        Overtaker(Frame.Creditor lane) {
            this.lane = lane;
        }

        @Override
        protected void fire() {
            nextSpare = spare;
            spare = this;
            lane.refund(blocks);
        }
    }
}
