package io.ibemu.verbs.kapi.device;

import io.ibemu.verbs.Access;
import io.ibemu.verbs.CompletionQueue;
import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.ProtectionDomain;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.SharedReceiveQueue;
import org.jspecify.annotations.Nullable;

/** A protection domain whose regions need not have bytes, and whose queues tell how full they are. */
public interface IbPd extends ProtectionDomain {
    /** Registers addresses with no bytes behind them, for traffic of which only the lengths matter. All access is allowed. */
    MemoryRegion registerLengthOnly(long bytes);

    /** The same, for a program that spins on its memory: the action runs on the host loop once for each RDMA write that has landed. */
    MemoryRegion registerWatched(long bytes, Runnable onWrite);

    /**
     * Registers another process's memory, at the address that work requests will name it by.
     *
     * @param replaced a region of the same device, which is closed and whose keys stay, as by {@code ibv_rereg_mr}
     */
    MemoryRegion registerForeign(
            ForeignMemory memory, long address, long bytes, @Nullable MemoryRegion replaced, Access... access);

    @Override
    IbQp createQueuePair(
            QueuePair.Type type, CompletionQueue sendCq, int sendDepth, CompletionQueue receiveCq, int receiveDepth);

    @Override
    IbQp createQueuePair(
            QueuePair.Type type,
            CompletionQueue sendCq,
            int sendDepth,
            CompletionQueue receiveCq,
            SharedReceiveQueue receives);

    @Override
    IbQp createQueuePair(
            QueuePair.Type type,
            CompletionQueue sendCq,
            CompletionQueue receiveCq,
            QueuePair.Capabilities capabilities,
            @Nullable SharedReceiveQueue sharedReceives);

    @Override
    IbSrq createSharedReceiveQueue(int depth);

    @Override
    IbSrq createSharedReceiveQueue(int depth, int maxSegments);
}
