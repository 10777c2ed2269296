package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.verbs.kapi.nvme.NvmeQueue;

/**
 * Direct I/O: each goes to the queue as it is.
 *
 * @param savedRate the cost by the byte that buffers pinned beforehand do not have
 */
record DirectPath(NvmeQueue queue, long savedRate) implements IoPath {
    @Override
    public long submitPs(Io io) {
        return queue.submitPs(io.bytes) - ByteRate.picos(savedRate, io.bytes);
    }

    @Override
    public void submit(Io io) {
        io.place = queue.submit(io);
    }

    @Override
    public long reapPs(Io io) {
        return queue.reapPs();
    }

    @Override
    public int movedBytes(Io io) {
        return queue.movedBytes(io, io.place);
    }

    @Override
    public void wrote(Blend.Part writes) {}

    @Override
    public boolean isIdle() {
        return true;
    }
}
