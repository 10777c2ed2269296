package io.ibemu.verbs.kapi.device;

import io.ibemu.verbs.CompletionQueue;

/** A CQ that tells how full it is. */
public interface IbCq extends CompletionQueue {
    /** What results and traces call it, such as {@code node0 cq3}. */
    String name();

    /** Completions waiting to be polled. */
    int size();

    /** Sets what an event calls, as {@link #onEvent} does, but for a driver: it runs on the host loop. */
    void onInterrupt(Runnable handler);

    /** Likewise, for a thread that stands for one that spins on the CQ: its events are no interrupts, and cost nothing. */
    void onArrival(Runnable handler);
}
