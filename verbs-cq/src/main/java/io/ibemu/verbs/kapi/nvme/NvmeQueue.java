package io.ibemu.verbs.kapi.nvme;

/** An I/O queue, as a thread that submits to it sees it. Times are those of its core, with all the layers between. */
public interface NvmeQueue {
    /** Sends a request, or keeps it until a tag is free. */
    void submit(BlockRequest request);

    long submitPs(int bytes);

    /** The time to wake a thread that slept for its I/O. */
    long wakePs();

    /** The time to take one completed request. */
    long reapPs();
}
