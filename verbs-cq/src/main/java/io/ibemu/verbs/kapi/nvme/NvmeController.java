package io.ibemu.verbs.kapi.nvme;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.device.IbDevice;

/** A host's connection to a target. Each I/O queue is connected when a core first uses it, and that takes no time. */
public interface NvmeController {
    IbDevice host();

    IbDevice target();

    /**
     * The queue that a core submits to.
     *
     * @throws VerbsException EHOSTUNREACH if there is no path
     */
    NvmeQueue queueOf(Cpu cpu, boolean polled);

    /** Closes each queue once its last responses are acknowledged. No I/O may be in flight. */
    void disconnect(Runnable done);

    /** Closes every queue now, and abandons its I/O. */
    void abort();
}
