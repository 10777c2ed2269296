package io.ibemu.hfi1.kapi.psm;

import io.ibemu.core.kapi.kernel.Cpu;

/**
 * The process above a {@link PsmEndpoint}. It knows each message by a number of its own choosing, unique among the job's
 * messages in flight. For each, the sender hears {@link #sent}, and the receiver {@link #arrived} and then
 * {@link #received}.
 */
public interface PsmClient {
    /** Its place in the job. */
    int rank();

    /** The core that it is pinned to. */
    Cpu cpu();

    /** The time that it takes to copy within its memory. */
    long copyPs(long bytes);

    /** The endpoint may have work again. */
    void wake();

    /** A message, or the request to send it, is here and can be matched. Those of one sender come in order. */
    void arrived(int message);

    /** All of a matched message is in the receiver's buffer. */
    void received(int message);

    /** The sender's buffer is free again. */
    void sent(int message);

    /** Whether the job is over, so that nothing is worth resending. */
    boolean hasEnded();

    /** Ends the job. */
    void fail(String why);
}
