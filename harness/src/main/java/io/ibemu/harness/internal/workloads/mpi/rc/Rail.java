package io.ibemu.harness.internal.workloads.mpi.rc;

import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.kapi.device.IbCq;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbPd;
import io.ibemu.verbs.kapi.device.IbQp;
import io.ibemu.verbs.kapi.device.IbSrq;

/** What a rank has opened on one port: its memory, and a receive queue and a CQ for all its QPs there. */
final class Rail {
    private static final int SEND_DEPTH = 96;

    final int number;
    final IbDevice device;
    final MemoryRegion memory;
    final IbCq cq;

    private final IbPd pd;
    private final IbSrq receives;
    private final ReceiveRequest receive = new ReceiveRequest();

    Rail(int number, IbDevice device, int receiveDepth, Runnable onCompletion) {
        this.number = number;
        this.device = device;
        pd = device.allocateProtectionDomain();
        memory = pd.registerLengthOnly(Integer.MAX_VALUE);
        cq = device.createCompletionQueue(receiveDepth + Poster.MAX_SIGNALLED);
        cq.onArrival(onCompletion);
        cq.arm(false);
        receives = pd.createSharedReceiveQueue(receiveDepth);
        receive.into(0, memory, 0, Integer.MAX_VALUE);
        for (int i = 0; i < receiveDepth; i++) {
            postReceive();
        }
    }

    IbQp newQp() {
        return pd.createQueuePair(QueuePair.Type.RC, cq, SEND_DEPTH, cq, receives);
    }

    void postReceive() {
        receives.postReceive(receive);
    }
}
